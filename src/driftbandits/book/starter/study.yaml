# Fill this in before you share a build. Put quotes around a line that has a colon or a #.
format: 1

title:

# As in [Ann Example, Bo Example]
authors:

# Markdown. For several lines, write | after the colon and indent them.
abstract:

# The terms on which others may use your text and code, as in CC BY 4.0
licence:

# Who wrote it, and with what help
statement:

# A build publishes the code that it ran, and names data files only by their checksums.
# List here any other file that a referee needs and may see, as in [rates.csv].
include:
