cmake_minimum_required(VERSION 3.22)
project(wave LANGUAGES CXX)

find_package(ridgeline REQUIRED)
ridgeline_add_kernel(wave HEADER wave.hpp DEFINITION WaveBenchmark CUDA_SOURCES wave.cu)
