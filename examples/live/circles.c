#include "circles.h"

#include <string.h>

static const float min_disc_pixels = 4;
static const uint32_t colours[2] = {0x3ecf7a, 0xf5484f};

typedef struct Pixels {
    uint32_t *argb;
    int stride;
} Pixels;

/* Gives the texture this size, and locks it with every pixel clear. `argb` is NULL on failure. */
static Pixels lock_blank(SDL_Renderer *renderer, SDL_Texture **texture, int width, int height)
{
    int old_width = 0, old_height = 0, pitch;
    if (*texture) SDL_QueryTexture(*texture, NULL, NULL, &old_width, &old_height);
    if (width != old_width || height != old_height) {
        if (*texture) SDL_DestroyTexture(*texture);
        *texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888,
                                     SDL_TEXTUREACCESS_STREAMING, width, height);
        SDL_SetTextureBlendMode(*texture, SDL_BLENDMODE_BLEND);
    }
    void *memory;
    if (SDL_LockTexture(*texture, NULL, &memory, &pitch) != 0) return (Pixels){0};
    memset(memory, 0, (size_t)pitch * height);
    return (Pixels){memory, pitch / (int)sizeof(uint32_t)};
}

/* A solid rim around a translucent middle, through which overlaps and lines show. */
static void paint_disc(SDL_Renderer *renderer, SDL_Texture **texture, int side, float diameter,
                       uint32_t colour)
{
    const float rim = 1.5f + diameter / 40, middle_opacity = 0.55f, centre = (float)(side - 1) / 2;
    Pixels pixels = lock_blank(renderer, texture, side, side);
    if (!pixels.argb) return;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            float depth = diameter / 2 + 0.5f - hypotf((float)x - centre, (float)y - centre);
            float opacity = SDL_clamp(depth, 0, 1) * SDL_clamp(rim + 1 - depth, middle_opacity, 1);
            pixels.argb[y * pixels.stride + x] = (uint32_t)(opacity * 255) << 24 | colour;
        }
    }
    SDL_UnlockTexture(*texture);
}

/* A colour at a time, so that SDL can batch the copies of each texture. */
static void draw_discs(SDL_Renderer *renderer, const Camera *camera, const Frame *frame,
                       CircleTextures *textures)
{
    float side = ceilf(camera->scale) + 2;
    for (int overlaps = 0; overlaps < 2; overlaps++) {
        paint_disc(renderer, &textures->discs[overlaps], (int)side, camera->scale,
                   colours[overlaps]);
        for (uint32_t i = 0; i < frame->world.count; i++) {
            SDL_FPoint at = to_screen(camera, frame->world.circles[i].centre);
            SDL_FRect box = {at.x - side / 2, at.y - side / 2, side, side};
            if (box.x < -side || box.x > (float)camera->width || box.y < -side ||
                box.y > (float)camera->height || frame->overlaps[i] != overlaps)
                continue;
            SDL_RenderCopyF(renderer, textures->discs[overlaps], NULL, &box);
        }
    }
}

/* Plotting into one texture costs a store for each point, where the renderer takes a vertex. */
static void draw_points(SDL_Renderer *renderer, const Camera *camera, const Frame *frame,
                        CircleTextures *textures)
{
    Pixels pixels = lock_blank(renderer, &textures->points, camera->width, camera->height);
    if (!pixels.argb) return;
    int side = SDL_max((int)camera->scale, 1);
    for (uint32_t i = 0; i < frame->world.count; i++) {
        SDL_FPoint at = to_screen(camera, frame->world.circles[i].centre);
        if (at.x < 0 || at.x > (float)(camera->width - side) || at.y < 0 ||
            at.y > (float)(camera->height - side))
            continue;
        for (int y = (int)at.y; y < (int)at.y + side; y++)
            for (int x = (int)at.x; x < (int)at.x + side; x++)
                pixels.argb[y * pixels.stride + x] = 0xff000000 | colours[frame->overlaps[i]];
    }
    SDL_UnlockTexture(textures->points);
    SDL_RenderCopy(renderer, textures->points, NULL, NULL);
}

void draw_circles(SDL_Renderer *renderer, const Camera *camera, const Frame *frame,
                  CircleTextures *textures)
{
    if (camera->scale < min_disc_pixels)
        draw_points(renderer, camera, frame, textures);
    else
        draw_discs(renderer, camera, frame, textures);
}
