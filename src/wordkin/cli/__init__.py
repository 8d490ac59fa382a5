"""The command line: flags in, results printed. All else is the library's."""
