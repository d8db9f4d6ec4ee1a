/* Direct3D 12: draws the triangles until it is ended. It waits for its own work, but never for the present. */
#include "scene.h"

#include <d3d12.h>
#include <dxgi1_4.h>

static void turn(ID3D12GraphicsCommandList *list, ID3D12Resource *image, int from, int to) {
    CALL(list, ResourceBarrier, 1, &(D3D12_RESOURCE_BARRIER){.Transition = {image, 0, from, to}});
}

static ID3D12PipelineState *make_pipeline(ID3D12Device *device, ID3D12RootSignature **root) {
    ID3DBlob *empty, *corner = shader("corner", "vs_5_0"), *shade = shader("shade", "ps_5_0");
    MUST(D3D12SerializeRootSignature(&(D3D12_ROOT_SIGNATURE_DESC){0}, D3D_ROOT_SIGNATURE_VERSION_1, &empty, NULL));
    MUST(CALL(device, CreateRootSignature, 0, BYTES(empty), &IID_ID3D12RootSignature, (void **)root));
    D3D12_GRAPHICS_PIPELINE_STATE_DESC wanted = {
        .pRootSignature = *root,
        .VS = {BYTES(corner)},
        .PS = {BYTES(shade)},
        .BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL,
        .SampleMask = ~0u,
        .RasterizerState = {D3D12_FILL_MODE_SOLID, D3D12_CULL_MODE_NONE, .DepthClipEnable = TRUE},
        .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
        .NumRenderTargets = 1,
        .RTVFormats = {DXGI_FORMAT_B8G8R8A8_UNORM},
        .SampleDesc.Count = 1,
    };
    ID3D12PipelineState *pipeline;
    MUST(CALL(device, CreateGraphicsPipelineState, &wanted, &IID_ID3D12PipelineState, (void **)&pipeline));
    return pipeline;
}

int main(void) {
    IDXGIFactory4 *factory;
    ID3D12Device *device;
    ID3D12CommandQueue *queue;
    IDXGISwapChain1 *first;
    IDXGISwapChain3 *chain;
    MUST(CreateDXGIFactory1(&IID_IDXGIFactory4, (void **)&factory));
    MUST(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&device));
    MUST(CALL(device, CreateCommandQueue, &(D3D12_COMMAND_QUEUE_DESC){0}, &IID_ID3D12CommandQueue, (void **)&queue));
    DXGI_SWAP_CHAIN_DESC1 wanted = {SIDE, SIDE, DXGI_FORMAT_B8G8R8A8_UNORM, .SampleDesc.Count = 1,
                                    .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT, .BufferCount = 2,
                                    .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD};
    MUST(CALL(factory, CreateSwapChainForHwnd, (IUnknown *)queue, show_window(), &wanted, NULL, NULL, &first));
    MUST(CALL(first, QueryInterface, &IID_IDXGISwapChain3, (void **)&chain));

    ID3D12RootSignature *root;
    ID3D12PipelineState *pipeline = make_pipeline(device, &root);
    ID3D12DescriptorHeap *heap;
    ID3D12CommandAllocator *allocator;
    ID3D12GraphicsCommandList *list;
    ID3D12Fence *fence;
    D3D12_DESCRIPTOR_HEAP_DESC one_target = {D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1};
    MUST(CALL(device, CreateDescriptorHeap, &one_target, &IID_ID3D12DescriptorHeap, (void **)&heap));
    MUST(CALL(device, CreateCommandAllocator, 0, &IID_ID3D12CommandAllocator, (void **)&allocator));
    MUST(CALL(device, CreateCommandList, 0, 0, allocator, pipeline, &IID_ID3D12GraphicsCommandList, (void **)&list));
    MUST(CALL(device, CreateFence, 0, 0, &IID_ID3D12Fence, (void **)&fence));
    D3D12_CPU_DESCRIPTOR_HANDLE target;
    CALL(heap, GetCPUDescriptorHandleForHeapStart, &target);
    HANDLE finished = CreateEventA(NULL, FALSE, FALSE, NULL);

    for (int frame = 1;; frame++) {
        handle_messages();
        ID3D12Resource *back;
        UINT current = CALL(chain, GetCurrentBackBufferIndex);
        MUST(CALL(chain, GetBuffer, current, &IID_ID3D12Resource, (void **)&back));
        CALL(device, CreateRenderTargetView, back, NULL, target);
        turn(list, back, D3D12_RESOURCE_STATE_PRESENT, D3D12_RESOURCE_STATE_RENDER_TARGET);
        CALL(list, OMSetRenderTargets, 1, &target, FALSE, NULL);
        CALL(list, ClearRenderTargetView, target, (float[]){0, 0.2f, 0.1f, 1}, 0, NULL);
        CALL(list, SetGraphicsRootSignature, root);
        CALL(list, IASetPrimitiveTopology, D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
        CALL(list, RSSetScissorRects, 1, &(D3D12_RECT){0, 0, SIDE, SIDE});
        for (int triangle = 0; triangle < TRIANGLES; triangle++) {
            CALL(list, RSSetViewports, 1, &(D3D12_VIEWPORT){left_of(triangle), top_of(triangle, frame), 20, 32, 0, 1});
            CALL(list, DrawInstanced, 3, 1, 0, 0);
        }
        turn(list, back, D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_PRESENT);
        MUST(CALL(list, Close));
        CALL(queue, ExecuteCommandLists, 1, (ID3D12CommandList **)&list);
        MUST(CALL(queue, Signal, fence, frame));
        MUST(CALL(chain, Present, 0, 0));

        MUST(CALL(fence, SetEventOnCompletion, frame, finished));
        WaitForSingleObject(finished, INFINITE);
        MUST(CALL(allocator, Reset));
        MUST(CALL(list, Reset, allocator, pipeline));
        CALL(back, Release);
    }
}
