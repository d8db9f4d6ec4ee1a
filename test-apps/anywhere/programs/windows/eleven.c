/* Direct3D 11: draws the triangles under a marker until it is ended. Each costs less than showing the frame does. */
#include "scene.h"

#include <d3d11_1.h>

int main(void) {
    DXGI_SWAP_CHAIN_DESC wanted = {.BufferDesc = {SIDE, SIDE, .Format = DXGI_FORMAT_B8G8R8A8_UNORM},
                                   .SampleDesc.Count = 1,
                                   .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                   .BufferCount = 1,
                                   .OutputWindow = show_window(),
                                   .Windowed = TRUE};
    IDXGISwapChain *chain;
    ID3D11Device *device;
    ID3D11DeviceContext *context;
    MUST(D3D11CreateDeviceAndSwapChain(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION, &wanted,
                                       &chain, &device, NULL, &context));
    ID3D11Resource *back;
    ID3D11RenderTargetView *target;
    MUST(CALL(chain, GetBuffer, 0, &IID_ID3D11Resource, (void **)&back));
    MUST(CALL(device, CreateRenderTargetView, back, NULL, &target));

    ID3DBlob *corner = shader("corner", "vs_4_0"), *shade = shader("shade", "ps_4_0");
    ID3D11VertexShader *vertex;
    ID3D11PixelShader *pixel;
    MUST(CALL(device, CreateVertexShader, BYTES(corner), NULL, &vertex));
    MUST(CALL(device, CreatePixelShader, BYTES(shade), NULL, &pixel));
    CALL(context, VSSetShader, vertex, NULL, 0);
    CALL(context, PSSetShader, pixel, NULL, 0);
    CALL(context, IASetPrimitiveTopology, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3DUserDefinedAnnotation *markers;
    MUST(CALL(context, QueryInterface, &IID_ID3DUserDefinedAnnotation, (void **)&markers));

    for (int frame = 0;; frame++) {
        handle_messages();
        CALL(context, OMSetRenderTargets, 1, &target, NULL);
        CALL(context, ClearRenderTargetView, target, (float[]){0.2f, 0.1f, 0, 1});
        CALL(markers, BeginEvent, L"Bunting");
        for (int triangle = 0; triangle < TRIANGLES; triangle++) {
            D3D11_VIEWPORT place = {left_of(triangle), top_of(triangle, frame), 20, 32, 0, 1};
            CALL(context, RSSetViewports, 1, &place);
            CALL(context, Draw, 3, 0);
        }
        CALL(markers, EndEvent);
        MUST(CALL(chain, Present, 0, 0));
        Sleep(5);
    }
}
