fn main() {
    vulkan_scenes::main();
}
