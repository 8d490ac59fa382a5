#!/usr/bin/env bash
# Install the programs without which some tests skip, on Debian or Ubuntu. Run: make test-tools
set -euo pipefail
venv=$(cd "$1" && pwd)
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

# A browser, and the programs that read the exports.
packages=(chromium liblucene8-java libmythes-dev default-jdk-headless g++ libreoffice-writer libreoffice-calc python3-uno)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${packages[@]}" >/dev/null
fi

if ! command -v micromamba >/dev/null; then
    echo "A spaCy model and Firefox come from conda-forge. Install micromamba and run this again, or their tests skip."
    exit
fi
micromamba create --quiet -y -p "$venv/spacy-model" --no-deps -c conda-forge spacy-model-en_core_web_sm
site=$("$venv/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
find "$venv/spacy-model" -name 'en_core_web_sm*' -prune -exec cp -r {} "$site" \;
"$venv/bin/python" -c 'import en_core_web_sm'
micromamba create --quiet -y -p "$venv/firefox" -c conda-forge firefox geckodriver
