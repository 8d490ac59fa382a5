"""Prints what a headless LibreOffice's thesaurus has for a word. Run by the Python that has its `uno`."""

import os
import subprocess
import sys
import time

import uno
from com.sun.star.connection import NoConnectException
from com.sun.star.lang import Locale

word, *tags = sys.argv[1:]
pipe = f"pipe,name=wordkin-test-{os.getpid()};urp;"
with subprocess.Popen(["soffice", "--headless", "--norestore", f"--accept={pipe}"]) as office:
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    while office.poll() is None:
        try:
            services = resolver.resolve(f"uno:{pipe}StarOffice.ComponentContext").ServiceManager
            break
        except NoConnectException:
            time.sleep(0.1)
    try:
        thesaurus = services.createInstance("com.sun.star.linguistic2.LinguServiceManager").getThesaurus()
        for tag in tags:
            meanings = thesaurus.queryMeanings(word, Locale(*tag.split("-"), ""), ())
            synonyms = (synonym for meaning in meanings for synonym in meaning.querySynonyms())
            sys.stdout.write("\t".join([tag, *synonyms]) + "\n")
    finally:
        services.createInstance("com.sun.star.frame.Desktop").terminate()
