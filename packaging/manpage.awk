# Reshapes Markdown that was written for the web into Markdown that makes a good man page.

# A terminal cannot follow a link, so name the installed page instead.
function without_links(text,    link, label, page) {
    while (match(text, /\[[^]]+\]\([^):]+\)/)) {
        link = substr(text, RSTART, RLENGTH)
        label = substr(link, 2, index(link, "](") - 2)
        page = substr(link, length(label) + 4)
        sub(/(#.*)?\)$/, "", page)
        if (page ~ /^(files|event-names)\.md$/)
            page = "**pmufs**(5)"
        else if (page == "command.md")
            page = "**pmufs**(8)"
        if (label ~ /\.md`?$/)
            label = page
        else if (page != "")
            label = label " (" page ")"
        text = substr(text, 1, RSTART - 1) label substr(text, RSTART + RLENGTH)
    }
    return text
}

function split_row(row, cells,    count, i) {
    gsub(/\\\|/, SUBSEP, row)
    gsub(/^\| *| *\| *$/, "", row)
    count = split(row, cells, / *\| */)
    for (i = 1; i <= count; i++)
        gsub(SUBSEP, "|", cells[i])
    return count
}

# Tables of sentences do not fit 80 columns, so each row becomes an entry of a definition list.
function print_row(row,    cells, count, i, text) {
    count = split_row(row, cells)
    for (i = 2; i <= count; i++)
        if (cells[i] != "")
            text = text (text == "" ? "" : "  \n    ") (columns > 2 ? "*" titles[i] ":* " : "") cells[i]
    printf "%s\n: %s\n\n", cells[1], text
}

FNR == 1 { pages++; print "" }
/^```/ { fenced = !fenced }
fenced || /^(    |```)/ { print; next }

# A title that is followed at once by a heading has no opening text.
pages == 1 && /^# / { untitled = 1; next }
untitled && NF { if (!/^#/) print "# DESCRIPTION\n"; untitled = 0 }
pages == 1 && /^##/ { sub(/^#/, "") }
/^# / { print toupper($0); next }

{ $0 = without_links($0) }
!/^\|/ { columns = 0; print; next }
!columns { columns = split_row($0, titles); next }
!/^[-|: ]+$/ { print_row($0) }
