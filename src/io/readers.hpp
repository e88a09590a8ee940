// A reader for each format that docs/files.md lists. `options.threads` is positive.
#pragma once

#include "io/host_matrix.hpp"
#include "io/source.hpp"

namespace gabbro::impl {

// These tell the format by the contents. A member of an archive cannot be an archive.
HostMatrix read_any(std::unique_ptr<Source> bytes, const ReadOptions& options);
HostMatrix read_member(std::unique_ptr<Source> bytes, const ReadOptions& options);

// From decoded text.
HostMatrix read_market(Source& source, const ReadOptions& options);
HostMatrix read_harwell_boeing(Source& source, const ReadOptions& options);
HostMatrix read_table(Source& source, const ReadOptions& options);

HostMatrix read_npy(Source& source, const ReadOptions& options);
HostMatrix read_npz(Source& source, const ReadOptions& options);
HostMatrix read_tar(Source& source, const ReadOptions& options);

// Whether a line of a header starts with a type such as RUA.
bool is_harwell_boeing_type(std::string_view line);

}  // namespace gabbro::impl
