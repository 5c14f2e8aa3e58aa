#include "publish.h"

#include "chart.h"
#include "compare.h"
#include "report.h"
#include "summary.h"
#include "write/results_csv.h"

bool publisher_open(publisher *self, const options *chosen, failure *why)
{
    *self = (publisher){.chosen = chosen, .results = json_array(), .summary = stdout};
    if (!self->results) return FAIL_NO_MEMORY(why);
    if (chosen->output && !output_open(&self->csv, chosen->output, why)) return false;
    if (self->csv.is_npy) return FAIL(why, "-o writes results as CSV, not as .npy");
    if (self->csv.stream == stdout) self->summary = stderr;
    return !chosen->plot || chart_open(&self->chart, chosen->plot, why);
}

bool publisher_print(publisher *self, size_t index, failure *why)
{
    json_t *result = json_array_get(self->results, index);
    compare_with_c_path(self->results, result);
    if (self->chosen->json) return report_json(self->summary, json_incref(result), why);
    summary_print_result(self->summary, self->results, index);
    return true;
}

void publisher_print_findings(const publisher *self)
{
    if (!self->chosen->json) summary_print_findings(self->summary, self->results);
}

bool publisher_write_files(publisher *self, failure *why)
{
    output *csv = &self->csv;
    output *chart = &self->chart;
    if (csv->stream && !(results_csv_write(csv, self->results, why) && output_commit(csv, why)))
        return false;
    return !chart->stream || (chart_draw(chart, self->results, why) && output_commit(chart, why));
}

void publisher_close(publisher *self)
{
    output_discard(&self->csv);
    output_discard(&self->chart);
    json_decref(self->results);
}
