#include "chart_script.h"

#include "read/span.h"
#include "result_lines.h"

#include <ctype.h>
#include <math.h>

/* In pixels. Each scene has a row: the scaling chart above its key, beside the stage chart. */
enum { WIDTH = 1400, ROW_HEIGHT = 420, KEY_LINE_HEIGHT = 22 };

/* In bytes. A label of LONGEST_LABEL fits in the key and above a bar, at the usual font size. */
enum { LONGEST_DEVICE = 28, LONGEST_LABEL = 72 };

/* One for each stage. */
static const char *const COLOURS[] = {"#4477aa", "#ee6677", "#228833", "#ccbb44",
                                      "#66ccee", "#aa3377", "#ee7733", "#009988",
                                      "#332288", "#664411", "#99cc66", "#cc99dd"};
static const char OTHER_COLOUR[] = "#cccccc";

static const char SCALING_STYLE[] = "set logscale xy\n"
                                    "set xlabel 'entities'\n"
                                    "set ylabel 'ms per frame (median)'\n"
                                    "set format x '%.0s%c'\n"
                                    "set format y '%g'\n"
                                    "set grid back lt 1 lc rgb '#e4e4e4'\n"
                                    "set border 3\n"
                                    "set tics nomirror\n"
                                    "set key below vertical maxcols 1 Left reverse height 1\n";

static const char STAGES_STYLE[] = "set xrange [0:100]\n"
                                   "set xlabel 'share of the fastest frame'\n"
                                   "set format x '%g%%'\n"
                                   "set xtics nomirror\n"
                                   "unset ytics\n"
                                   "set border 1\n"
                                   "set style fill solid border lc rgb 'white'\n"
                                   "set key below horizontal Left reverse samplen 1.5 height 1\n";

/* One scene of the results, through the first result that has it. */
typedef struct scene_results {
    const json_t *all, *first;
    double label_scale;
} scene_results;

/* gnuplot would run a command in backquotes, so punctuation goes as octal escapes. */
static void put_span(FILE *script, span text)
{
    fputc('"', script);
    for (size_t i = 0; i < text.length; i++) {
        unsigned char c = (unsigned char)text.text[i];
        if (ispunct(c))
            fprintf(script, "\\%04o", c);
        else
            fputc(iscntrl(c) ? ' ' : c, script);
    }
    fputc('"', script);
}

/* A setup's name, as the start of its device's name and what follows that name. */
typedef struct label {
    span device, rest;
    bool is_cut;
} label;

/* A long device name is cut, unless another device would then look the same. */
static label label_of(const json_t *results, const json_t *result)
{
    span name = span_of(result_text(result, "setup"));
    const char *device = result_text(result, "device");
    label whole = {.rest = name};
    if (strlen(device) <= LONGEST_DEVICE || !span_starts(name, device)) return whole;
    size_t kept = LONGEST_DEVICE;
    while (kept && (device[kept] & 0xC0) == 0x80) kept--; /* Inside a UTF-8 character. */
    size_t index;
    const json_t *other;
    json_array_foreach (results, index, other) {
        const char *rival = result_text(other, "device");
        if (strncmp(rival, device, kept) == 0 && strcmp(rival, device) != 0) return whole;
    }
    return (label){{device, kept}, span_after(name, strlen(device)), true};
}

static void put_label(FILE *script, const json_t *results, const json_t *result)
{
    label shown = label_of(results, result);
    put_span(script, shown.device);
    fputs(shown.is_cut ? " . '...' . " : " . ", script);
    put_span(script, shown.rest);
}

/* Labels that are still too long, as with many tunings, are set in smaller type. */
static double label_scale(const json_t *results)
{
    size_t index;
    const json_t *result;
    double scale = 1;
    json_array_foreach (results, index, result) {
        label shown = label_of(results, result);
        size_t length = shown.device.length + shown.rest.length;
        if (length) scale = fmin(scale, LONGEST_LABEL / (double)length);
    }
    return scale;
}

static void begin_chart(FILE *script, const scene_results *part, const char *subject)
{
    fputs("reset\nset title ", script);
    put_span(script, span_of(result_text(part->first, "scene")));
    fprintf(script, " . ': %s' font ',13'\n", subject);
}

static bool is_brute_force(const json_t *result)
{
    return strcmp(result_text(result, "requested_method"), "brute") == 0;
}

/* The first result of each setup stands for its line. NULL for the others. */
static const json_t *line_at(const scene_results *part, size_t index)
{
    const json_t *result = json_array_get(part->all, index);
    bool is_line = results_match(result, part->first, "scene") &&
                   result_is_first(part->all, index, "scene setup");
    return is_line ? result : NULL;
}

/* A size or a time of zero has no place on a logarithmic axis. */
static double size_of(const json_t *result)
{
    return fmax(1, result_number(result, "entities"));
}

static double time_of(const json_t *result)
{
    return fmax(1e-6, result_number(result, "median_ms"));
}

/* gnuplot's own range would add empty decades. A narrow one is widened to two decades, so that
 * it holds two labelled ticks. `margin` is a factor. */
static void put_range(FILE *script, const scene_results *part, char axis,
                      double (*value_of)(const json_t *result), double margin)
{
    size_t index;
    const json_t *result;
    double least = value_of(part->first);
    double most = least;
    json_array_foreach (part->all, index, result) {
        if (!results_match(result, part->first, "scene")) continue;
        least = fmin(least, value_of(result));
        most = fmax(most, value_of(result));
    }
    margin *= sqrt(fmax(1, 100 * least / most));
    fprintf(script, "set %crange [%g:%g]\n", axis, least / margin, most * margin);
}

static void put_points(FILE *script, const json_t *results, const json_t *line)
{
    size_t index;
    const json_t *result;
    json_array_foreach (results, index, result)
        if (results_match(result, line, "scene setup"))
            fprintf(script, "%g %g\n", size_of(result), time_of(result));
    fputs("e\n", script);
}

static void put_scaling(FILE *script, const scene_results *part)
{
    static const int POINTS[] = {7, 5, 9, 13, 11};
    static const double SIZE_MARGIN = 1.2, TIME_MARGIN = 1.5;
    begin_chart(script, part, "time against size");
    fputs(SCALING_STYLE, script);
    fprintf(script, "set key font ',%.1f'\n", 10 * part->label_scale);
    put_range(script, part, 'x', size_of, SIZE_MARGIN);
    put_range(script, part, 'y', time_of, TIME_MARGIN);
    fputs("plot", script);
    for (size_t index = 0, drawn = 0; index < json_array_size(part->all); index++) {
        const json_t *line = line_at(part, index);
        if (!line) continue;
        fprintf(script,
                " '-' smooth unique with linespoints lw 2 dt %d pt %d ps 0.7 lc rgb '%s' title ",
                is_brute_force(line) ? 2 : 1, POINTS[drawn / 2 % COUNT_OF(POINTS)],
                COLOURS[drawn % COUNT_OF(COLOURS)]);
        put_label(script, part->all, line);
        fputc(',', script);
        drawn++;
    }
    fputc('\n', script);
    for (size_t index = 0; index < json_array_size(part->all); index++)
        if (line_at(part, index)) put_points(script, part->all, line_at(part, index));
}

/* The stage chart shows each setup at the largest size that it ran. */
static const json_t *bar_at(const scene_results *part, size_t line_index)
{
    const json_t *largest = line_at(part, line_index);
    size_t index;
    const json_t *result;
    if (!largest || (is_brute_force(largest) && !is_brute_force(part->first))) return NULL;
    json_array_foreach (part->all, index, result)
        if (size_of(result) > size_of(largest) && results_match(result, largest, "scene setup"))
            largest = result;
    return largest;
}

static void put_segment(FILE *script, size_t bar, double from, double to, const char *colour)
{
    fprintf(script, "set object rect from %g,%zu.45 to %g,%zu.9 fc rgb '%s' fs solid noborder\n",
            from, bar, to, bar, colour);
}

/* What the stages leave of the frame stays in the colour of "other". */
static void put_bar(FILE *script, const scene_results *part, const json_t *result, size_t bar)
{
    const json_t *stages = json_object_get(result, "stage_ms");
    double frame_ms = result_number(result, "min_ms");
    double left = 0;
    fputs("set label ", script);
    put_label(script, part->all, result);
    fprintf(script, " . ': %s in %.4g ms' at 0,%zu.45 offset 0,0.6 font ',%.1f'\n",
            count_in(result, "entities").text, frame_ms, bar, 9 * part->label_scale);
    put_segment(script, bar, 0, 100, OTHER_COLOUR);
    for (npr_stage stage = 0; npr_stage_name(stage); stage++) {
        double share = 100 * result_number(stages, npr_stage_name(stage)) / frame_ms;
        double right = fmin(100, left + share);
        if (right > left) put_segment(script, bar, left, right, COLOURS[stage % COUNT_OF(COLOURS)]);
        left = right;
    }
}

static void put_stages(FILE *script, const scene_results *part)
{
    enum { FEWEST_SLOTS = 4 };
    begin_chart(script, part, "where the time goes");
    fputs(STAGES_STYLE, script);
    size_t bars = 0;
    for (size_t index = 0; index < json_array_size(part->all); index++)
        if (bar_at(part, index)) put_bar(script, part, bar_at(part, index), bars++);
    fprintf(script, "set yrange [%zu.2:0]\nplot -1 notitle,",
            bars < FEWEST_SLOTS ? FEWEST_SLOTS : bars);
    for (npr_stage stage = 0; npr_stage_name(stage); stage++)
        fprintf(script, " keyentry with boxes lc rgb '%s' title '%s',",
                COLOURS[stage % COUNT_OF(COLOURS)], npr_stage_name(stage));
    fprintf(script, " keyentry with boxes lc rgb '%s' title 'other'\n", OTHER_COLOUR);
}

static size_t count_distinct(const json_t *results, const char *field)
{
    size_t count = 0;
    for (size_t index = 0; index < json_array_size(results); index++)
        count += result_is_first(results, index, field);
    return count;
}

void chart_script_write(FILE *script, const json_t *results, bool as_svg)
{
    size_t scenes = count_distinct(results, "scene");
    size_t height = scenes * (ROW_HEIGHT + KEY_LINE_HEIGHT * count_distinct(results, "setup"));
    fprintf(script,
            "set encoding utf8\n"
            "set terminal %s size %d,%zu noenhanced font 'sans,10' background 'white'\n"
            "set multiplot layout %zu,2\n",
            as_svg ? "svg" : "pngcairo", WIDTH, height, scenes);
    for (size_t index = 0; index < json_array_size(results); index++) {
        if (!result_is_first(results, index, "scene")) continue;
        scene_results part = {results, json_array_get(results, index), label_scale(results)};
        put_scaling(script, &part);
        put_stages(script, &part);
    }
    fputs("unset multiplot\n", script);
}
