#include "ridgeline/arrays/vtk.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>
#include <string_view>

#include "ridgeline/core/error.hpp"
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

/// Enough of a file to hold all that vti_frame() puts before the values.
std::string vti_head(std::istream&& file) {
  std::string head(1024, '\0');
  file.read(head.data(), static_cast<std::streamsize>(head.size()));
  return head;
}

/// The text after the first `mark`, if there is one.
std::istringstream text_after(const std::string& text, std::string_view mark) {
  const std::size_t start = text.find(mark);
  std::istringstream rest(start == std::string::npos ? "" : text.substr(start + mark.size()));
  rest.imbue(std::locale::classic());
  return rest;
}

/// An image is ours if its extents, spacing, type and time give the same head again.
ArrayFile read_vti_head(const std::string& path) {
  const std::string head = vti_head(open_to_read(path));
  Triple last{};
  std::array<double, 3> spacing{};
  int first = 0, bits = 0;
  double time = 0;
  text_after(head, "WholeExtent=\"") >> first >> last[2] >> first >> last[1] >> first >> last[0];
  text_after(head, "Spacing=\"") >> spacing[2] >> spacing[1] >> spacing[0];
  text_after(head, "format=\"ascii\">") >> time;
  text_after(head, "Scalars=\"f\">\n        <DataArray type=\"Float") >> bits;

  double bytes = bits / 8.0;
  for (const std::int64_t index : last) bytes *= std::max(0.0, static_cast<double>(index) + 1);
  if ((bits == 32 || bits == 64) && bytes > 0 && bytes < 0x1p62) {
    ArrayFile array;
    array.path = path;
    array.shape = {last[0] + 1, last[1] + 1, last[2] + 1};
    array.word_bytes = bits / 8;
    const Frame frame = vti_frame(as_triple(array.shape), spacing, array.word_bytes, time);
    array.offset = static_cast<std::int64_t>(frame.head.size());
    if (head.rfind(frame.head, 0) == 0) return array;
  }
  throw std::runtime_error("it is not a .vti image as ridgeline wrote it; convert it to .npy");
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

ArrayFile open_vti(const std::string& path) {
  try {
    ArrayFile array = read_vti_head(path);
    check_length(array);
    return array;
  } catch (const std::runtime_error& fault) {
    throw UsageError("cannot read '" + path + "': " + fault.what());
  }
}

bool is_vti_at(const std::string& path, double time) {
  return vti_head(std::ifstream(path, std::ios::binary)).find(time_element(time)) !=
         std::string::npos;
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
