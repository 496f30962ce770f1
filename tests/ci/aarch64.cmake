# Cross-compiles against the packages that check.sh unpacks beside the build tree.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)

get_filename_component(root ${CMAKE_CURRENT_LIST_DIR}/../../build/check/arm64/root ABSOLUTE)
set(libraries ${root}/usr/lib/aarch64-linux-gnu ${root}/usr/lib/aarch64-linux-gnu/openblas-pthread
              ${root}/lib/aarch64-linux-gnu)
string(JOIN : library_path ${libraries})

set(CMAKE_FIND_ROOT_PATH ${root})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_LIBRARY_PATH ${libraries})
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${root}/usr/include)
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-rpath-link,${library_path})
set(ENV{PKG_CONFIG_LIBDIR} ${root}/usr/lib/aarch64-linux-gnu/pkgconfig)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${root})
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu cortex-a53 -L /usr/aarch64-linux-gnu
                                  -E LD_LIBRARY_PATH=${library_path})
