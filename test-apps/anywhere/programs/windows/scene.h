/* What the Direct3D programs share: a window, and shaders that draw a row of triangles with no buffers. */
#define INITGUID
#include <windows.h>

#include <d3dcompiler.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 256, TRIANGLES = 12 };

static void must(HRESULT status, int line) {
    if (SUCCEEDED(status)) return;
    fprintf(stderr, "the call on line %d gave %08lx\n", line, status);
    exit(3);
}
#define MUST(call) must(call, __LINE__)
#define CALL(object, method, ...) (object)->lpVtbl->method(object, ##__VA_ARGS__)

static HWND show_window(void) {
    return CreateWindowA("static", "wine-check", WS_POPUP | WS_VISIBLE, 20, 20, SIDE, SIDE, NULL, NULL, NULL, NULL);
}

static void handle_messages(void) {
    MSG message;
    while (PeekMessageA(&message, NULL, 0, 0, PM_REMOVE)) DispatchMessageA(&message);
}

/* Each draw is put in its place by its viewport, which moves from frame to frame. */
static float left_of(int triangle) { return triangle * SIDE / TRIANGLES; }
static float top_of(int triangle, int frame) { return (frame + 17 * triangle) % (SIDE - 32); }

static ID3DBlob *shader(const char *entry, const char *profile) {
    const char *text = "float4 corner(uint n : SV_VertexID) : SV_Position {"
                       "    return float4(n == 2 ? 1.0 : -1.0, n == 1 ? 1.0 : -1.0, 0, 1);"
                       "}"
                       "float4 shade(float4 at : SV_Position) : SV_Target { return float4(at.xy / 256, 1, 1); }";
    ID3DBlob *blob;
    MUST(D3DCompile(text, strlen(text), NULL, NULL, NULL, entry, profile, 0, 0, &blob, NULL));
    return blob;
}
#define BYTES(blob) (blob)->lpVtbl->GetBufferPointer(blob), (blob)->lpVtbl->GetBufferSize(blob)
