#include "commands.h"
#include "progress.h"
#include "report.h"
#include "values.h"
#include "write/output.h"

#include <stdlib.h>
#include <string.h>

/* Nine digits read back as the same float32. */
static bool write_csv(output *file, const scene *kind, const float *rows, size_t count,
                      failure *why)
{
    static const char *const NAMES[2][2] = {
        {"x,y,r\n", "x,y,z,r\n"}, {"xmin,ymin,xmax,ymax\n", "xmin,ymin,zmin,xmax,ymax,zmax\n"}};
    const char *names = NAMES[kind->boxes][kind->dims == 3];
    size_t width = scene_row_width(kind);
    if (!output_write(file, names, strlen(names), why)) return false;
    for (size_t k = 0; k < count * width; k++) {
        char cell[32];
        char end = (k + 1) % width ? ',' : '\n';
        int length = snprintf(cell, sizeof cell, "%.9g%c", (double)rows[k], end);
        if (!output_write(file, cell, (size_t)length, why)) return false;
        if (k % (1U << 16) == 0) progress_show("writing row %s", grouped(k / width).text);
    }
    return true;
}

static bool write_npy(output *file, const scene *kind, const float *rows, size_t count,
                      failure *why)
{
    size_t width = scene_row_width(kind);
    return output_npy_header(file, "f4", count, width, why) &&
           output_write(file, rows, count * width * sizeof *rows, why);
}

bool command_generate(const options *chosen, failure *why)
{
    options plan = *chosen;
    if (plan.operand && !value_scenes(plan.operand, &plan, why)) return false;
    if (plan.scene_count != 1 || plan.sizes.length != 1 || !plan.output)
        return FAIL(why,
                    "give one scene, one size and a file: nearpairs generate SCENE --n N -o FILE");

    const scene *kind = plan.scenes[0];
    progress_show("generating %s", kind->name);
    float *rows = scene_generate(kind, plan.sizes.items[0], plan.seed);
    if (!rows) return FAIL_NO_MEMORY(why);
    output file;
    bool ok = output_open(&file, plan.output, why) &&
              (file.is_npy ? write_npy : write_csv)(&file, kind, rows, plan.sizes.items[0], why) &&
              output_commit(&file, why);
    output_discard(&file);
    free(rows);
    return ok;
}
