#include "bench/publish.h"
#include "bench/result_lines.h"
#include "commands.h"

bool command_report(const options *chosen, failure *why)
{
    if (!chosen->operand) return FAIL(why, "name a file that holds the lines of 'bench --json'");
    publisher out;
    bool ok = publisher_open(&out, chosen, why) && results_load(chosen->operand, out.results, why);
    for (size_t index = 0; ok && index < json_array_size(out.results); index++)
        ok = publisher_print(&out, index, why);
    if (ok) publisher_print_findings(&out);
    ok = ok && publisher_write_files(&out, why);
    publisher_close(&out);
    return ok;
}
