#include "escape.h"
#include "reports.h"

#include <errno.h>

enum {
    ROW_HEIGHT = 17,
    HEADING_HEIGHT = 56,
    BOTTOM_MARGIN = 8,
    NARROWEST_SHARE = 10000 /* a frame under this fraction of the whole is left out */
};

/* Each frame is an <svg> of its own, which clips its label and lets the width follow the window. */
static const char style[] =
    "<style>\n"
    "text{font:12px sans-serif;fill:#111;pointer-events:none}\n"
    "#title{font-size:17px}\n"
    "#hint{fill:#666}\n"
    "#frames rect{width:100%;height:100%;stroke:#fff;stroke-width:.5;cursor:pointer}\n"
    "#frames rect:hover{stroke:#000;stroke-width:1.5}\n"
    "</style>\n";

static const char zoom_script[] =
    "<script><![CDATA[\n"
    "const frames = [...document.getElementById('frames').children].map(element => ({\n"
    "  element, left: parseFloat(element.getAttribute('x')),\n"
    "  width: parseFloat(element.getAttribute('width'))}));\n"
    "for (const chosen of frames) chosen.element.onclick = () => {\n"
    "  for (const {element, left, width} of frames) {\n"
    "    const from = Math.max(0, (left - chosen.left) / chosen.width);\n"
    "    const to = Math.min(1, (left + width - chosen.left) / chosen.width);\n"
    "    element.setAttribute('x', 100 * from + '%');\n"
    "    element.setAttribute('width', 100 * Math.max(0, to - from) + '%');\n"
    "  }\n"
    "};\n"
    "]]></script>\n";

/* `field` has been through escape_field, so it is UTF-8 with no control characters. */
static void add_xml(struct text *out, const struct text *field)
{
    if (field->error)
        out->error = field->error;
    for (size_t i = 0; i < field->length; i++) {
        if (field->data[i] == '<')
            text_add(out, "&lt;");
        else if (field->data[i] == '>')
            text_add(out, "&gt;");
        else if (field->data[i] == '&')
            text_add(out, "&amp;");
        else
            text_add_char(out, field->data[i]);
    }
}

static bool is_drawn(const struct call_tree *tree, const struct node *node)
{
    return node->total.weight > (tree->root.total.weight - 1) / NARROWEST_SHARE;
}

static void add_share(struct text *out, uint64_t part, uint64_t whole)
{
    const unsigned per_percent = 1000000;
    uint64_t share = (uint64_t)((unsigned __int128)part * 100 * per_percent / whole);
    text_printf(out, "%ju.%06ju%%", (uintmax_t)(share / per_percent),
                (uintmax_t)(share % per_percent));
}

/* A name always gets the same shade: blue in the kernel, grey if it is not code, else warm. */
static void add_colour(struct text *out, const struct node *node, struct text *object)
{
    const struct symbol *symbol = node->function.symbol;
    unsigned shade = symbol ? symbol->hh.hashv : 0;
    if (!symbol || strcmp(text_string(object), "process") == 0)
        text_add(out, "#ccc");
    else if (strcmp(text_string(object), "[kernel]") == 0)
        text_printf(out, "#%02x%02xf0", 120 + shade % 50, 170 + shade / 64 % 50);
    else
        text_printf(out, "#f5%02x%02x", 125 + shade % 100, 60 + shade / 128 % 50);
}

static void add_frame(struct text *out, const struct call_tree *tree, const struct node *node,
                      uint64_t left, unsigned rows)
{
    SCOPED_TEXT name = {0};
    SCOPED_TEXT object = {0};
    node_write_name(node, &name);
    node_write_object(node, &object);
    text_add(out, "<svg x=\"");
    add_share(out, left, tree->root.total.weight);
    text_add(out, "\" width=\"");
    add_share(out, node->total.weight, tree->root.total.weight);
    text_printf(out, "\" y=\"%u\" height=\"%d\"><title>",
                HEADING_HEIGHT + (rows - 1 - node->depth) * ROW_HEIGHT, ROW_HEIGHT);
    add_xml(out, &name);
    text_printf(out, " (%ju sample%s, ", (uintmax_t)node->total.samples,
                node->total.samples == 1 ? "" : "s");
    node_write_percent(node, tree, out);
    text_add(out, "%)");
    if (node->function.symbol) {
        text_add_char(out, ' ');
        add_xml(out, &object);
    }
    text_add(out, "</title><rect width=\"100%\" height=\"100%\" fill=\"");
    add_colour(out, node, &object);
    text_add(out, "\"/><text x=\"3\" y=\"13\">");
    add_xml(out, &name);
    text_add(out, "</text></svg>\n");
}

static void add_frames(struct text *out, const struct call_tree *tree, unsigned rows)
{
    /* Where the next frame of each row starts. */
    uint64_t *left = calloc(rows + 1, sizeof *left);
    if (!left) {
        out->error = -ENOMEM;
        return;
    }
    for (const struct node *node = &tree->root; node && !out->error;
         node = call_tree_next(node, !is_drawn(tree, node))) {
        if (is_drawn(tree, node)) {
            add_frame(out, tree, node, left[node->depth], rows);
            left[node->depth + 1] = left[node->depth];
        }
        left[node->depth] += node->total.weight;
    }
    free(left);
}

void report_flame(struct call_tree *tree, const char *title, struct text *out)
{
    call_tree_sort(tree, false);
    unsigned rows = 1;
    for (size_t i = 0; i < tree->count; i++)
        if (tree->nodes[i].depth >= rows && is_drawn(tree, &tree->nodes[i]))
            rows = tree->nodes[i].depth + 1;
    SCOPED_TEXT heading = {0};
    escape_field(&heading, title);

    text_printf(out,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"100%%\" height=\"%u\">\n%s"
                "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
                "<text id=\"title\" x=\"50%%\" y=\"24\" text-anchor=\"middle\">",
                HEADING_HEIGHT + rows * ROW_HEIGHT + BOTTOM_MARGIN, style);
    add_xml(out, &heading);
    text_printf(out,
                "</text>\n<text id=\"hint\" x=\"50%%\" y=\"43\" text-anchor=\"middle\">%s</text>\n"
                "<svg id=\"frames\" x=\"1%%\" width=\"98%%\">\n",
                tree->root.total.weight ? "Click a frame to zoom in, or \"all\" to zoom out"
                                        : "No samples");
    if (tree->root.total.weight)
        add_frames(out, tree, rows);
    text_printf(out, "</svg>\n%s</svg>\n", zoom_script);
}
