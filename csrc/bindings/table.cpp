// Text as rows of numbers. The arrays of a sheet are lent as buffers, without a copy.
#include <algorithm>

#include "bindings/binding.h"
#include "table/number.h"
#include "table/sheet.h"

namespace tcsexam {
namespace {

using table::Sheet;

// Keeps its sheet alive.
struct Lent {
  std::shared_ptr<const Sheet> sheet;
  const void* data;
  size_t count;
  size_t item_bytes;
  std::string format;
};

template <typename Item>
Lent lend(const std::shared_ptr<Sheet>& sheet, const Item* data, size_t count) {
  static const Item kNone{};
  return {sheet, count == 0 ? &kNone : data, count, sizeof(Item),
          py::format_descriptor<Item>::format()};
}

Lent values_of(const std::shared_ptr<Sheet>& sheet) {
  const auto lend_all = [&](const auto& values) {
    return lend(sheet, values.data(), values.size());
  };
  return sheet->reals.empty() ? std::visit(lend_all, sheet->integers.storage())
                              : lend_all(sheet->reals);
}

py::bytes scale_to_integers(const Text& text, std::string_view packed, bool has_decimal_comma) {
  std::vector<uint32_t> offsets(packed.size() / sizeof(uint32_t));
  std::copy_n(packed.data(), offsets.size() * sizeof(uint32_t),
              reinterpret_cast<char*>(offsets.data()));
  for (uint32_t& offset : offsets) {
    if ((offset &= ~Sheet::kRounded) >= text.bytes().size()) throw py::index_error();
  }
  const BigVector<Int128> scaled = [&] {
    const py::gil_scoped_release released;
    return table::scale_to_integers(text.bytes().data(), offsets, has_decimal_comma);
  }();
  return {reinterpret_cast<const char*>(scaled.data()), scaled.size() * sizeof(Int128)};
}

const Binding binding([](py::module_& module) {
  py::class_<Lent>(module, "Lent", py::buffer_protocol()).def_buffer([](const Lent& lent) {
    return py::buffer_info(const_cast<void*>(lent.data), lent.item_bytes, lent.format, lent.count,
                           true);
  });
  py::class_<Sheet, std::shared_ptr<Sheet>>(module, "Sheet")
      .def(py::init(
          [](const Text& text, int depth, bool paulis, bool edges, bool comma, bool lines) {
            const py::gil_scoped_release released;
            return std::make_shared<Sheet>(
                table::read_sheet(text, {depth, paulis, edges, comma, lines}));
          }))
      .def_property_readonly(
          "pieces",
          [](const std::shared_ptr<Sheet>& sheet) {
            const size_t count = sheet->pieces.size() * (sizeof(table::Piece) / sizeof(uint32_t));
            return lend(sheet, reinterpret_cast<const uint32_t*>(sheet->pieces.data()), count);
          })
      .def_property_readonly("values", &values_of)
      .def_property_readonly("offsets",
                             [](const std::shared_ptr<Sheet>& sheet) {
                               return lend(sheet, sheet->offsets.data(), sheet->offsets.size());
                             })
      .def_readonly("is_tame", &Sheet::is_tame)
      .def_readonly("has_fractions", &Sheet::has_fractions)
      .def_readonly("num_digits", &Sheet::num_digits)
      .def_readonly("mixes_separators", &Sheet::mixes_separators);
  module.def("scale_to_integers", &scale_to_integers);
});

}  // namespace
}  // namespace tcsexam
