#include <nearpairs.h>

#include <cstdio>

int main()
{
    const float centres[] = {0, 0, 0, 9, 9, 9, 1, 0, 0}, radii[] = {1, 1, 1};
    npr_shapes shapes{};
    shapes.size = sizeof shapes;
    shapes.count = 3;
    shapes.centres[0].data = centres;
    shapes.radii.data = radii;
    npr_result result{};
    result.size = sizeof result;

    npr_context *context = nullptr;
    bool right = npr_context_create(nullptr, &context) == NPR_OK &&
                 npr_find_pairs(context, &shapes, nullptr, &result) == NPR_OK &&
                 result.count == 1 && result.pairs[0].j == 2;
    std::puts(right ? "Found the pair" : npr_message(context));
    npr_context_destroy(context);
    return right ? 0 : 1;
}
