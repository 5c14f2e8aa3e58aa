#include "help_notes.h"

#include <stddef.h>

static const char DEVICE[] =
    "--backend auto takes the strongest OpenCL GPU that works, else the C path, and says why it\n"
    "passed one over. pairs and query take the C path, on all cores, if the first frame has at\n"
    "most 100,000 entities and queries. --backend cpu has one thread by default. Threads start\n"
    "from 4,096 entities. --kernels gpu or cpu asks for OpenCL, and --method sweep for the C\n"
    "path. --memory-limit does not count the input.\n";

static const char INPUT[] =
    "Text and float64 files are decided in float64, and float32 files and scenes in float32.\n"
    "Two files of different types are both widened. auto passes over a GPU that lacks the type.\n"
    "--periodic defaults to what the file says, frame by frame. --cutoff D is --radius D/2, or\n"
    "D with --reach max. docs/files.md has the formats.\n";

static const char PAIRING[] =
    "FILE2 is read with the same options. If it has one frame, it is indexed once and serves\n"
    "every frame; otherwise the two must have the same frames. If only one file has periods,\n"
    "they apply to both, and if both do, they must agree or be replaced by --periodic.\n"
    "--events matches entities by the id column, or else by row. In the first frame, every pair\n"
    "begins. A frame's pairs must fit in memory, also with --count. An id is text, but 7, 7.0\n"
    "and 7e0 are one id; 07 is another, and so is 7.000, whose mark could separate thousands. A\n"
    "repeated id is refused, also with --skip-invalid.\n";

static const char PAIR_OUTPUT[] =
    "A pair is two rows of its frame, from 0, with i < j. Skipped rows keep their numbers. .npy\n"
    "is uint32 of shape (P, 2), for one frame. CSV has these columns:\n"
    "  i, j                      without --sorted, in an order that may vary between runs\n"
    "  frame, frame_label        if the input has frames\n"
    "  id_i, id_j                if it has ids. A would-be formula gets a leading apostrophe\n"
    "  shift_x, shift_y, shift_z\n"
    "                            i meets j moved by so many of each edge of the box\n"
    "  distance                  between centres, with the digits to read back exactly\n"
    "  event                     began or stayed, and after those, ended. An ended pair has no\n"
    "                            shift or distance and, with ids, no i or j, and its id_i is\n"
    "                            the id that appeared first\n"
    "A failed run leaves no partial file. With -o -, the summary goes to standard error.\n";

static const char IMAGES[] =
    "With --images all, a pair comes once for each periodic image that is in reach, and i may be\n"
    "j. -o then always has the shifts, and .npy is int32: i, j and a shift for each axis. The\n"
    "checksum ignores shifts, but verify compares them. There are no --events, and of the\n"
    "queries only --in-spheres among spheres.\n";

static const char COMMON_JSON[] =
    "Every JSON line has backend and device; kernels on a device; and simd and threads on the C\n"
    "path. pairs, verify and bench add:\n"
    "  type, periodic, method    the method is the one used, never auto\n"
    "  images                    all, with --images all\n"
    "  against, against_entities\n"
    "                            with --against\n"
    "  began, ended              counts, with --events\n"
    "  within_margin             with --margin: whether the pairs came from those that were\n"
    "                            kept\n";

static const char PAIRS_JSON[] =
    "pairs and query give a line for each frame:\n"
    "  frame, frame_label, entities, skipped, pairs, queries\n"
    "                            frame_label if the file has frames; queries only from query\n"
    "  checksum                  the sum of the SplitMix64 finaliser of i << 32 | j, as 16 hex\n"
    "                            digits. (0,1) and (2,5) give 94ed6b816a7a5956. --count gives\n"
    "                            none\n"
    "  tests                     the overlap tests made\n"
    "  ms                        without reading and writing, but with the first kernel build\n";

static const char QUERY[] =
    "i is a row of Q, and j a row of FILE. Output is ordered by query and then by entity, or\n"
    "nearest first, so it is the same bytes on every backend. -o is as for pairs, and id_i\n"
    "comes from Q. Q has one frame, which serves every frame of FILE, or the same frames as\n"
    "FILE.\n"
    "Entities need a size, also for --nearest: give --radius 0 for bare points. An invalid\n"
    "query is refused, also with --skip-invalid, and so are rays and frusta in a periodic\n"
    "world. With --exclude-self, two files' ids must agree row by row. Matrices are row by row,\n"
    "and clip coordinates are M * (x, y, z, 1). Any --method but the tree only adds its own\n"
    "index.\n";

static const char VERIFY[] =
    "The reference is the C path on one thread. --backend cuda compares CUDA with it. --threads\n"
    "of 2 or more also compares the threaded C path, and then needs no device. A device without\n"
    "the input's type is passed over, unless it is named; if none is left, the exit status is\n"
    "3. --method sweep is compared with each device's auto.\n"
    "A JSON line is for one frame and backend: scene, frame, entities, pairs, checksum, agrees,\n"
    "missing, extra, ms and, with --events, wrong_events.\n";

static const char BENCH[] =
    "By default it times every scene at 1M entities, on one thread of the C path and on every\n"
    "OpenCL device. Of a file it times one frame. If two setups find different pairs, it fails.\n"
    "  --n 1k..max               1k, 3k, 10k and so on, up to --memory-limit or half the memory\n"
    "  --sweep                   --n 1k..max --transfers with,without --cores all --method\n"
    "                            auto,brute and --threads of 1, the powers of two and all, for\n"
    "                            those not given. In a list, brute stops at 30,000\n"
    "  --move, --drift           are not timed. --move turns back after 8 frames\n"
    "  --async                   sleeps 1 ms between polls, which the frame's time includes\n"
    "  --events                  gives a scene scattered ids. Unless it moves, nothing begins\n"
    "  --tuning                  times every combination, and names the fastest. Repeat it to\n"
    "                            vary names apart. If one fails, the rest still run\n"
    "  -o                        is CSV of the JSON fields, without frame_ms and within_margin\n";

static const char BENCH_JSON[] =
    "bench gives a line for each scene, size and setup:\n"
    "  scene, frame, entities, seed, move, drift\n"
    "                            the input\n"
    "  setup, requested_method, resident, events, async, reach, lists, margin, tuning\n"
    "                            what ran. sorted and distances are there if true\n"
    "  version, processor        and the fields of devices from platform to\n"
    "                            largest_buffer_bytes\n"
    "  pairs, checksum           of the last frame\n"
    "  frame_ms, min_ms, median_ms, mean_ms\n"
    "                            every frame's time, and their summary\n"
    "  caller_wall_median_ms, caller_wall_mean_ms, caller_cpu_median_ms, caller_cpu_mean_ms\n"
    "                            with --async: the calling thread's time inside the library\n"
    "  within_margin, frames_within_margin\n"
    "                            a boolean for each frame, and how many are true\n"
    "  cold_ms                   creating the context, and the warm-up frame\n"
    "  stage_ms, tests, possible_pairs, skipped\n"
    "                            of the fastest frame, but a device's stage_ms is of the latest\n"
    "                            timed one. Brute force makes possible_pairs tests\n"
    "  set_bytes, pair_bytes, staging_bytes\n"
    "                            memory for the index, the pairs and transfers\n"
    "  pairs_per_second          at the mean frame time\n"
    "  copy_bytes_per_second     read plus written by a 128 MiB copy, on the device or one\n"
    "                            thread\n"
    "  bandwidth_share           of that rate, to read each shape and write each pair once a\n"
    "                            frame\n"
    "  speedup                   one thread's median time over this one's, for the same work\n"
    "  overtakes_at              the least size from which speedup stays above 1 up to this\n"
    "                            size\n";

static const char REPORT[] =
    "FILE may join the lines of any number of runs. A line with a note field is passed over.\n";

static const char GENERATE[] =
    "Read a file of boxes back with --boxes, and one of circles in .npy with --dims 2.\n";

static const char DEVICES[] =
    "With --backend, it lists only that one's, or says what is missing and exits with 3. CUDA's\n"
    "are listed only so. A device's JSON line has backend, device, kernels, index (its\n"
    "--device), platform, driver, is_gpu, has_float64, compute_units, memory_bytes,\n"
    "largest_buffer_bytes, is_integrated, is_default, and problem, which is null unless it\n"
    "cannot be used.\n";

const char *const PAIRS_NOTES[] = {DEVICE, INPUT,       PAIRING,    PAIR_OUTPUT,
                                   IMAGES, COMMON_JSON, PAIRS_JSON, NULL};
const char *const QUERY_NOTES[] = {QUERY, DEVICE, INPUT, IMAGES, COMMON_JSON, PAIRS_JSON, NULL};
const char *const VERIFY_NOTES[] = {VERIFY, INPUT, PAIRING, IMAGES, COMMON_JSON, NULL};
const char *const BENCH_NOTES[] = {BENCH, INPUT, COMMON_JSON, BENCH_JSON, NULL};
const char *const REPORT_NOTES[] = {REPORT, NULL};
const char *const GENERATE_NOTES[] = {GENERATE, NULL};
const char *const DEVICES_NOTES[] = {DEVICES, NULL};
