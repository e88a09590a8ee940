// A view that may be stored, as in a struct of options.
#pragma once

#include <gabbro/view.hpp>
#include <memory>
#include <type_traits>
#include <utility>

namespace gabbro {

// A vector to read. It refers to one that has a name, and keeps a temporary one alive.
template <class T>
class HeldView : public VectorView<const T> {
 public:
  HeldView() = default;
  HeldView(Pointer<const T> data, Index size, Index stride = 1) : VectorView<const T>(data, size, stride) {}
  template <class Source>
    requires(!std::is_same_v<std::remove_cvref_t<Source>, HeldView> &&
             std::is_convertible_v<Source, VectorView<const T>>)
  HeldView(Source&& source) {  // NOLINT(bugprone-forwarding-reference-overload): constrained to other types
    VectorView<const T>& seen = *this;
    if constexpr (std::is_lvalue_reference_v<Source> || std::is_same_v<Source, VectorView<T>> ||
                  std::is_same_v<Source, VectorView<const T>>) {
      seen = source;
    } else {
      const auto kept = std::make_shared<const Source>(std::forward<Source>(source));
      seen = *kept;
      kept_ = kept;
    }
  }

 private:
  std::shared_ptr<const void> kept_;
};

}  // namespace gabbro
