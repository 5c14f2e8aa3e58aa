// Spheres at whole coordinates in a periodic box, so that integers can tell which of them pair.
#include <nearpairs.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

constexpr int COUNT = 2000, PERIOD = 40;

static uint64_t count_pairs(const std::vector<int> &centres)
{
    uint64_t count = 0;
    for (int i = 0; i < COUNT; i++) {
        for (int j = 0; j < i; j++) {
            int square = 0;
            for (int axis = 0; axis < 3; axis++) {
                const int apart = std::abs(centres[3 * i + axis] - centres[3 * j + axis]);
                const int least = std::min(apart, PERIOD - apart);
                square += least * least;
            }
            count += square <= 4;
        }
    }
    return count;
}

int main()
{
    std::minstd_rand random;
    std::vector<int> whole(3 * COUNT);
    for (int &value : whole) value = static_cast<int>(random() % PERIOD);
    const std::vector<float> centres(whole.begin(), whole.end()), radii(COUNT, 1);

    npr_shapes shapes{};
    shapes.size = sizeof shapes;
    shapes.count = COUNT;
    shapes.centres[0].data = centres.data();
    shapes.radii.data = radii.data();
    std::fill_n(shapes.periods, 3, PERIOD);
    npr_result result{};
    result.size = sizeof result;

    npr_context *context = nullptr;
    const bool has_run = npr_context_create(nullptr, &context) == NPR_OK &&
                         npr_find_pairs(context, &shapes, nullptr, &result) == NPR_OK;
    const bool is_right = has_run && result.count == count_pairs(whole);
    std::puts(is_right ? "Found the pairs" : has_run ? "Found wrong pairs" : npr_message(context));
    npr_context_destroy(context);
    return is_right ? 0 : 1;
}
