# A project without C++. ../consumer_test.sh puts the manual's example.c beside a copy of this.
cmake_minimum_required(VERSION 3.25)
project(c_consumer LANGUAGES C)
set(CMAKE_C_STANDARD 99)
find_package(slicecheck 0.1 REQUIRED)

add_executable(example example.c)
target_link_libraries(example PRIVATE slicecheck::kernels)

# The same inside a shared library, main() and all, for a program that knows nothing of slicecheck.
add_library(plugin SHARED example.c)
target_link_libraries(plugin PRIVATE slicecheck::kernels)
target_link_options(plugin PRIVATE LINKER:--no-undefined)
file(WRITE ${PROJECT_BINARY_DIR}/host.c "int main(void);\n")
add_executable(host ${PROJECT_BINARY_DIR}/host.c)
target_link_libraries(host PRIVATE plugin)
