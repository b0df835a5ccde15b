#include "ridgeline/core/file_format.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <filesystem>
#include <string_view>

#include "ridgeline/core/error.hpp"
#include "ridgeline/core/typed.hpp"

namespace ridgeline {
namespace {

// By Format, with the usual one first.
constexpr std::array<std::string_view, 7> own_extensions{
    ".txt .text ", ".md .markdown ", ".csv ", ".html .htm ", ".json ", ".npy ", ".vti "};

// Endings such as .out, .dat or .v2 promise nothing, and are the user's affair.
constexpr std::string_view other_extensions =
    ".pdf .ps .eps .tex .rst .adoc .org .rtf .doc .docx .odt .epub .ppt .pptx .odp .xhtml "
    ".xls .xlsx .xlsm .ods .tsv .xml .yaml .yml .toml .ini .jsonl .ndjson .ipynb .sql .db .sqlite "
    ".png .jpg .jpeg .gif .svg .webp .bmp .tif .tiff .mp4 "
    ".npz .pkl .pickle .mat .mtx .h5 .hdf .hdf5 .nc .cdf .fits .parquet .feather .arrow .zarr "
    ".pt .pth .safetensors .rds .rdata .nii .xdmf .xmf .vtk .vtu .vtp .vtr .vts .pvti .pvd "
    ".gz .bz2 .xz .zst .zip .7z .tar .tgz .py .sh .c .cpp .hpp .cu ";

}  // namespace

Format format_for(const std::string& path, const std::vector<Format>& offered) {
  const std::string extension = loose(std::filesystem::path(path).extension().string());
  const auto is_among = [&](std::string_view list) {
    return !extension.empty() && list.find(extension + " ") != std::string_view::npos;
  };
  std::vector<std::string_view> choices;
  for (const Format format : offered) {
    const std::string_view own = own_extensions.at(static_cast<std::size_t>(format));
    if (is_among(own)) return format;
    choices.push_back(own.substr(0, own.find(' ')));
  }
  const bool is_text = offered.front() != Format::npy && offered.front() != Format::vti;
  if (is_text && is_among(own_extensions.front())) return offered.front();
  bool names_another = is_among(other_extensions);
  for (const std::string_view own : own_extensions) names_another = names_another || is_among(own);
  if (!names_another) return offered.front();
  throw UsageError(fmt::format("'{}' names a format, {}, that this output does not have; use {}",
                               path, extension, fmt::join(choices, " or ")));
}

}  // namespace ridgeline
