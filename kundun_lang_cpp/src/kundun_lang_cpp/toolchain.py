"""The commands that test and lint a C or C++ project."""

from collections.abc import Iterator

from kundun_contracts.toolchains import Package, Toolchain


def commands(package: Package) -> Iterator[str]:
    yield from ("clang-tidy", "cppcheck")
    sanitizers = "-fsanitize=address,undefined"
    if package.has("CMakeLists.txt"):
        yield f"cmake -B build-asan -DCMAKE_C_FLAGS={sanitizers} -DCMAKE_CXX_FLAGS={sanitizers}"
    elif package.has("meson.build"):
        yield "meson setup build-asan -Db_sanitize=address,undefined"
    elif package.has("Makefile"):
        yield f"make CFLAGS={sanitizers} CXXFLAGS={sanitizers} LDFLAGS={sanitizers}"


TOOLCHAIN = Toolchain(("c", "cpp"), None, commands)
