#include "ridgeline/arrays/vtk.hpp"

#include <fmt/format.h>

#include <fstream>
#include <string_view>

#include "ridgeline/core/utf8.hpp"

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

bool is_xml_text(const std::string& text) {
  const auto is_control = [](unsigned char byte) {
    return byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
  };
  const auto has = [&](const char* part) { return text.find(part) != std::string::npos; };
  return is_utf8(text) && std::none_of(text.begin(), text.end(), is_control) && !has("\uFFFE") &&
         !has("\uFFFF");
}

std::string time_element(double time) {
  return fmt::format(
      R"(<DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">{}</DataArray>)",
      time);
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
      {8}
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
      hz / 2, hx, hy, hz, time_element(time), 8 * word_bytes);
  const std::int64_t bytes = Box{{}, extents}.cells() * word_bytes;
  head.append(reinterpret_cast<const char*>(&bytes), sizeof bytes);
  return {head, "\n  </AppendedData>\n</VTKFile>\n", word_bytes};
}

bool is_vti_at(const std::string& path, double time) {
  std::string head(1024, '\0');
  std::ifstream(path, std::ios::binary)
      .read(head.data(), static_cast<std::streamsize>(head.size()));
  return head.find(time_element(time)) != std::string::npos;
}

std::string pvd_entry(double time, const std::string& file) {
  return fmt::format("    <DataSet timestep=\"{}\" file=\"{}\"/>\n", time, attribute(file));
}

std::string name_for_xml(const std::string& name) {
  if (is_xml_text(name)) return name;
  std::string spelled;
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    spelled += byte >= ' ' && byte <= '~' ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return spelled;
}

}  // namespace ridgeline
