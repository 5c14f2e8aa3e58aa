#include "dashboard.h"

#include "readout.h"
#include "scene.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* In pixels. */
enum { MARGIN = 16, LINE = 21, TAB_WIDTH = 92, COLUMN_WIDTH = 270, BAR_WIDTH = 150 };

static const Colour panel = 0x151b29, raised = 0x28334b, dim = 0x8c9cba, bright = 0xecf1fa,
                    accent = 0x45c4f5, amber = 0xffc454;

static const char *const keys[][2] = {
    {"1-4", "scene"},     {"B", "backend"},      {"[ ]", "count"},        {", .", "cell size"},
    {"G", "brute force"}, {"wheel - =", "zoom"}, {"drag, arrows", "pan"}, {"F", "fit"},
    {"Space", "pause"},   {"Q", "quit"}};

static void use_colour(cairo_t *cairo, Colour colour)
{
    cairo_set_source_rgb(cairo, (colour >> 16) / 255.0, (colour >> 8 & 255) / 255.0,
                         (colour & 255) / 255.0);
}

static void fill(cairo_t *cairo, double x, double y, double width, double height, Colour colour)
{
    use_colour(cairo, colour);
    cairo_rectangle(cairo, x, y, width, height);
    cairo_fill(cairo);
}

/* Writes from x on the baseline y, and returns the x at which the text ends. */
static double print(cairo_t *cairo, double x, double y, Colour colour, const char *format, ...)
{
    char text[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    use_colour(cairo, colour);
    cairo_move_to(cairo, x, y);
    cairo_show_text(cairo, text);
    cairo_get_current_point(cairo, &x, &y);
    return x;
}

/* One line on a plate of its own, over the view. */
static void draw_label(cairo_t *cairo, double y, Colour colour, const char *text)
{
    if (!text[0]) return;
    cairo_text_extents_t extents;
    cairo_text_extents(cairo, text, &extents);
    fill(cairo, 0, y, extents.x_advance + 2 * MARGIN, 30, panel);
    print(cairo, MARGIN, y + 20, colour, "%s", text);
}

static void draw_tabs(cairo_t *cairo, const Scene *current)
{
    const double baseline = 25;
    for (int index = 0; index < SCENE_COUNT; index++) {
        double x = index * TAB_WIDTH;
        bool chosen = scenes[index] == current;
        if (chosen) fill(cairo, x, 0, TAB_WIDTH, HEADER_HEIGHT, raised);
        x = print(cairo, x + MARGIN, baseline, accent, "%d ", index + 1);
        print(cairo, x, baseline, chosen ? bright : dim, "%s", scenes[index]->name);
    }
    print(cairo, SCENE_COUNT * TAB_WIDTH + 2 * MARGIN, baseline, bright, "%s", current->caption);
}

/* With commas between the thousands, if it is a whole number. */
static void print_value(cairo_t *cairo, double x, double y, const char *value)
{
    size_t digits = strspn(value, "0123456789");
    while (digits > 3 && !value[digits]) {
        size_t group = (digits - 1) % 3 + 1;
        x = print(cairo, x, y, bright, "%.*s,", (int)group, value);
        value += group;
        digits -= group;
    }
    print(cairo, x, y, bright, "%s", value);
}

static void draw_readout(cairo_t *cairo, double y, const Readout *readout)
{
    const int rows = READOUT_LINES / 2;
    for (int line = 0; line < READOUT_LINES; line++) {
        int x = MARGIN + (line < rows ? 0 : COLUMN_WIDTH), below = line % rows * LINE;
        print(cairo, x, y + below, dim, "%s", readout_labels[line]);
        print_value(cairo, x + (line < rows ? 84 : 112), y + below, readout->values[line]);
    }
}

static void draw_meters(cairo_t *cairo, double x, double y, const Meters *meters)
{
    const double rate_x = x + 140, bar_x = x + 240;
    print(cairo, rate_x, y, dim, "frames/s");
    print(cairo, bar_x, y, dim, "the broad phase's share of a frame");
    for (BackendKind kind = 0; kind < BACKEND_COUNT; kind++) {
        Meter meter = meters->of[kind];
        bool in_use = kind == meters->settings.backend;
        Colour ink = in_use ? bright : dim;
        y += LINE;
        print(cairo, x, y, in_use ? accent : dim, "%s", backend_names[kind]);
        fill(cairo, bar_x, y - 11, BAR_WIDTH, 12, raised);
        if (meter.frames == 0) {
            if (!in_use) print(cairo, rate_x, y, dim, "press B");
            continue;
        }
        double share = meter.broad_phase_ms / meter.frame_ms;
        print(cairo, rate_x, y, ink, "%.1f", 1000 / meter.frame_ms);
        fill(cairo, bar_x, y - 11, BAR_WIDTH * fmin(share, 1), 12, in_use ? accent : dim);
        print(cairo, bar_x + BAR_WIDTH + 12, y, ink, "%.1f%%", 100 * share);
        print(cairo, bar_x + BAR_WIDTH + 76, y, ink, "%.2f ms", meter.broad_phase_ms);
    }
}

static void draw_keys(cairo_t *cairo, double y)
{
    double x = MARGIN;
    cairo_set_font_size(cairo, 13);
    for (size_t key = 0; key < SDL_arraysize(keys); key++) {
        x = print(cairo, x, y, accent, "%s  ", keys[key][0]);
        x = print(cairo, x, y, dim, "%s", keys[key][1]) + 26;
    }
}

void draw_dashboard(const Window *window, const Frame *frame, const Meters *meters,
                    const char *note)
{
    const int width = window->view.camera.width,
              footer = HEADER_HEIGHT + window->view.camera.height;
    Readout readout = read_frame(frame);
    cairo_surface_mark_dirty(window->picture); /* The view was drawn without cairo. */
    cairo_t *cairo = cairo_create(window->picture);
    cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cairo, 15);

    fill(cairo, 0, 0, width, HEADER_HEIGHT, panel);
    draw_tabs(cairo, frame->settings.scene);
    draw_label(cairo, HEADER_HEIGHT, amber, note);
    draw_label(cairo, footer - 30, bright, readout.status);

    fill(cairo, 0, footer, width, FOOTER_HEIGHT, panel);
    draw_readout(cairo, footer + LINE + 1, &readout);
    draw_meters(cairo, 2 * COLUMN_WIDTH + 100, footer + LINE + 1, meters);
    draw_keys(cairo, footer + FOOTER_HEIGHT - 10);
    cairo_destroy(cairo);
}
