#include "ridgeline/arrays/vtk.hpp"

#include <fmt/format.h>

#include <string_view>

namespace ridgeline {
namespace {

std::string attribute(const std::string& text) {
  std::string escaped;
  for (const char letter : text) {
    const bool is_markup = std::string_view("<>&\"\t\n\r").find(letter) != std::string_view::npos;
    escaped += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

}  // namespace

Frame vti_frame(const Triple& extents, const std::array<double, 3>& spacing, int word_bytes,
                double time) {
  const auto [hz, hy, hx] = spacing;
  std::string head = fmt::format(
      R"(<?xml version="1.0"?>
<VTKFile type="ImageData" version="1.0" byte_order="{0}" header_type="UInt64">
  <ImageData WholeExtent="{1}" Origin="{2} {3} {4}" Spacing="{5} {6} {7}">
    <FieldData>
      <DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">{8}</DataArray>
    </FieldData>
    <Piece Extent="{1}">
      <PointData Scalars="f">
        <DataArray type="Float{9}" Name="f" format="appended" offset="0"/>
      </PointData>
    </Piece>
  </ImageData>
  <AppendedData encoding="raw">
_)",
      little_endian ? "LittleEndian" : "BigEndian",
      fmt::format("0 {} 0 {} 0 {}", extents[2] - 1, extents[1] - 1, extents[0] - 1), hx / 2, hy / 2,
      hz / 2, hx, hy, hz, time, 8 * word_bytes);
  const std::int64_t bytes = Box{{}, extents}.cells() * word_bytes;
  head.append(reinterpret_cast<const char*>(&bytes), sizeof bytes);
  return {head, "\n  </AppendedData>\n</VTKFile>\n", word_bytes};
}

std::string pvd_entry(double time, const std::string& file) {
  return fmt::format("    <DataSet timestep=\"{}\" file=\"{}\"/>\n", time, attribute(file));
}

std::optional<std::string> pvd_before(const std::string& text, const std::string& file) {
  if (text.rfind(pvd_head, 0) != 0) return std::nullopt;
  const std::size_t entry = text.find(" file=\"" + attribute(file) + "\"/>");
  if (entry != std::string::npos) return text.substr(0, text.rfind('\n', entry) + 1);
  return text.substr(0, text.rfind(pvd_tail));
}

}  // namespace ridgeline
