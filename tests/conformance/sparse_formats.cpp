// Conversions between a sparse matrix and the arrays of each format.
#include <gabbro/sparse_formats.hpp>
#include <set>

#include "support/sparse_entries.hpp"

namespace gabbro::test {
namespace {

using enum SparseFormat;

const std::vector<SparseLayout> layouts{
    {.format = coo},
    {.format = csr},
    {.format = csc},
    {.format = block_csr, .block_rows = 3},
    {.format = block_csr, .block_rows = 2, .block_cols = 5, .blocks_by_columns = true},
    {.format = block_csr, .block_rows = 4, .block_cols = 1},
    {.format = ell},
    {.format = ell, .slice_rows = 160},
    {.format = sliced_ell, .slice_rows = 4},
    {.format = sliced_ell, .slice_rows = 64, .offsets_count_slots = true},
    {.format = sliced_ell, .slice_rows = 200},
};

// A format's arrays, by its definition.
struct Reference {
  std::vector<Index> offsets;
  std::vector<Index> row_indices;
  std::vector<Index> col_indices;
  std::vector<std::pair<Index, Index>> places;  // Of each value in the matrix. Padding has none, which is (-1, -1).

  Reference(const Entries& a, const SparseLayout& layout) : base_(layout.index_base) {
    if (layout.format == block_csr) {
      add_blocks(a, layout);
    } else if (layout.format == ell || layout.format == sliced_ell) {
      add_slices(a, layout);
    } else {
      add_lines(a, layout.format);
    }
  }

  [[nodiscard]] Dense values(const Entries& a, Wide padding) const {
    std::vector<Wide> all;
    all.reserve(places.size());
    for (const auto& place : places) all.push_back(a.at.contains(place) ? a.at.at(place) : padding);
    return column_of(all);
  }

  // With the zeros that fill its blocks.
  [[nodiscard]] Entries filled(Entries a) const {
    for (const auto& [i, j] : places) {
      if (i >= 0 && i < a.rows && j < a.cols) a.at.try_emplace({i, j}, 0);
    }
    return a;
  }

 private:
  void add_lines(const Entries& a, SparseFormat format) {
    std::vector<std::vector<std::pair<Index, Index>>> lines(format == csc ? a.cols : a.rows);
    for (const auto& [place, value] : a.at) lines[format == csc ? place.second : place.first].push_back(place);
    offsets.push_back(base_);
    for (const auto& line : lines) {
      for (const auto& place : line) {
        if (format != csr) row_indices.push_back(place.first + base_);
        if (format != csc) col_indices.push_back(place.second + base_);
        places.push_back(place);
      }
      offsets.push_back(std::ssize(places) + base_);
    }
    if (format == coo) offsets.clear();
  }

  void add_blocks(const Entries& a, const SparseLayout& layout) {
    const Index height = layout.block_rows;
    const Index width = layout.block_cols > 0 ? layout.block_cols : height;
    std::vector<std::set<Index>> blocks((a.rows + height - 1) / height);
    for (const auto& [place, value] : a.at) blocks[place.first / height].insert(place.second / width);
    offsets.push_back(base_);
    for (Index i = 0; i < std::ssize(blocks); ++i) {
      for (const Index j : blocks[i]) {
        col_indices.push_back(j + base_);
        for (Index k = 0; k < height * width; ++k) {
          places.emplace_back(i * height + (layout.blocks_by_columns ? k % height : k / width),
                              j * width + (layout.blocks_by_columns ? k / height : k % width));
        }
      }
      offsets.push_back(std::ssize(col_indices) + base_);
    }
  }

  void add_slices(const Entries& a, const SparseLayout& layout) {
    const Index height = layout.slice_rows > 0 ? layout.slice_rows : a.rows;
    std::vector<std::vector<Index>> rows(a.rows + height);
    for (const auto& [place, value] : a.at) rows[place.first].push_back(place.second);
    offsets.push_back(base_);
    for (Index top = 0; top < a.rows; top += height) {
      std::size_t width = 0;
      for (Index i = top; i < top + height; ++i) width = std::max(width, rows[i].size());
      for (std::size_t slot = 0; slot < width; ++slot) {
        for (Index i = top; i < top + height; ++i) {
          const bool used = slot < rows[i].size();
          col_indices.push_back(used ? rows[i][slot] + base_ : -1);
          places.emplace_back(used ? i : -1, used ? rows[i][slot] : -1);
        }
      }
      offsets.push_back(std::ssize(places) / (layout.offsets_count_slots ? height : 1) + base_);
    }
    if (layout.format == ell) offsets.clear();
  }

  Index base_;
};

// Indices of 64 bits on the host, or of 32 bits with gaps on the device.
class Indices {
 public:
  Indices(const Queue& queue, const std::vector<Index>& given, bool on_host)
      : host_(given),
        on_host_(on_host),
        device_(queue, kind_of(GABBRO_INT32), column_of({given.begin(), given.end()}), MatrixStorage::strided) {}

  [[nodiscard]] gabbro_vector_view c_view() { return on_host_ ? VectorView(host_).c_view() : device_.c_vector(); }
  [[nodiscard]] std::vector<Index> read() const {
    if (on_host_) return host_;
    std::vector<Index> indices;
    for (const Wide index : device_.download().values) indices.push_back(static_cast<Index>(index.real()));
    return indices;
  }

 private:
  std::vector<Index> host_;
  bool on_host_;
  StoredMatrix device_;
};

class SparseFormats : public OnSparseEntries {
 protected:
  void expect_written(const Entries& a, const SparseHandle& handle, const SparseLayout& layout, bool on_host) {
    const Reference expected(a, layout);
    const auto c_layout = detail::to_c(layout);
    auto sizes = detail::sized<gabbro_format_sizes>();
    detail::check(gabbro_sparse_format_sizes(queue.handle(), handle.get(), &c_layout, &sizes));
    Indices offsets(queue, std::vector<Index>(sizes.offsets, 77), on_host);
    Indices rows(queue, std::vector<Index>(sizes.row_indices, 77), !on_host);
    Indices cols(queue, std::vector<Index>(sizes.col_indices, 77), !on_host);
    const StoredMatrix values = place(Dense(sizes.values, 1, 77), nth_storage(random_below(rng, 6)));
    detail::check(gabbro_sparse_to_format(queue.handle(), handle.get(), &c_layout,
                                          {offsets.c_view(), rows.c_view(), cols.c_view(), values.c_vector()}));
    EXPECT_EQ(offsets.read(), expected.offsets);
    EXPECT_EQ(rows.read(), expected.row_indices);
    EXPECT_EQ(cols.read(), expected.col_indices);
    EXPECT_EQ(values.download().values, expected.values(a, 0).values);
  }

  void expect_read(const Entries& a, const SparseLayout& layout, bool on_host, bool wide) {
    const Reference given(a, layout);
    Entries expected = given.filled(a);
    Indices offsets(queue, given.offsets, on_host);
    Indices rows(queue, given.row_indices, !on_host);
    Indices cols(queue, given.col_indices, !on_host);
    const auto stored_values = [&] {
      return place(given.values(expected, std::nan("")), nth_storage(random_below(rng, 6)));
    };
    const auto c_layout = detail::to_c(layout);
    const auto options = detail::to_c(SparseOptions{.wide_indices = wide});
    SparseHandle handle;
    detail::check(gabbro_sparse_from_format(
        queue.handle(), a.rows, a.cols, &c_layout,
        {offsets.c_view(), rows.c_view(), cols.c_view(), stored_values().c_vector()}, &options, handle.out()));
    EXPECT_EQ(download(handle), expected);
    for (auto& entry : expected.at) entry.second = whole();
    detail::check(gabbro_sparse_update(queue.handle(), handle.get(), stored_values().c_vector()));
    EXPECT_EQ(download(handle), expected);
  }
};
GABBRO_FOR_EACH_KIND(SparseFormats);

TEST_P(SparseFormats, AgreeWithTheirDefinitions) {
  std::vector<Entries> samples{random_entries(13, 22, 40), random_entries(151, 37, 200)};
  if (!spared()) samples.insert(samples.end(), {{0, 0}, {0, 3}, {4, 0}, {3, 5}, random_entries(12, 15, 400)});
  for (const bool wide : widths()) {
    int turn = 0;
    for (const Entries& a : samples) {
      const SparseHandle handle = upload(a, {.wide_indices = wide});
      for (SparseLayout layout : layouts) {
        layout.index_base = ++turn % 2;
        SCOPED_TRACE(testing::Message() << a << ", layout " << (turn - 1) % layouts.size());
        expect_written(a, handle, layout, turn % 4 < 2);
        expect_read(a, layout, turn % 3 == 0, wide);
      }
    }
  }
}

using SparseFormatCalls = OnDevice<float>;
using Floats = std::vector<float>;
using Ints = std::vector<int>;
using Longs = std::vector<Index>;

// [1 0 2]
// [0 0 0]
// [0 3 0]
void expect_small(const SparseMatrix<float>& a) {
  const HostCsr<float> host = a.to_host();
  EXPECT_EQ(host.row_offsets, (Longs{0, 2, 2, 3}));
  EXPECT_EQ(host.col_indices, (Longs{0, 2, 1}));
  EXPECT_EQ(host.values, (Floats{1, 2, 3}));
}

TEST_F(SparseFormatCalls, TakeUnsortedRowsAndDuplicatesAndIgnoreFurtherRows) {
  auto a = from_format<float>(queue, 3, 3, {.format = ell, .slice_rows = 4},
                              {.col_indices = Ints{2, -1, -1, 99, 0, -1, 1, -7, 2, -1, -1, 0},
                               .values = Floats{5, 9, 9, 9, 7, 9, 7, 9, 5, 9, 9, 9}});
  EXPECT_EQ(a.to_host().values, (Floats{7, 10, 7}));
  a.update(Floats{-2, 9, 9, 9, 1, 9, 3, 9, 4, 9, 9, 9});
  expect_small(a);
  expect_small(from_format<float>(
      queue, 3, 3, {.format = csc},
      {.offsets = Longs{0, 1, 3, 4}, .row_indices = Ints{0, 2, 2, 0}, .values = Floats{1, 1, 2, 2}}));
}

TEST_F(SparseFormatCalls, TakePaddingWithTheFirstColumnAndOffsetsWithoutTheirEnd) {
  const SparseLayout layout{.format = sliced_ell, .index_base = 1, .slice_rows = 2, .pads_with_first_column = true};
  const Ints columns{1, 1, 3, 1, 2, 1};
  const Floats values{1, 0, 2, 0, 3, 0};
  const auto a =
      from_format<float>(queue, 3, 3, layout, {.offsets = Ints{1, 5}, .col_indices = columns, .values = values});
  EXPECT_EQ(a.to_host().col_indices, (Longs{0, 2, 0, 1}));
  const FormattedMatrix<float> back = to_format(a, layout);
  EXPECT_EQ(back.offsets.to_host(), (Ints{1, 5, 7}));
  EXPECT_EQ(back.col_indices.to_host(), columns);
  Floats only_values(6, 9);
  to_format(a, layout, {.values = only_values});
  EXPECT_EQ(only_values, values);
}

TEST_F(SparseFormatCalls, StayOnTheDevice) {
  const auto moved_bytes = [&](Index order, const SparseLayout& layout) {
    const Queue own = fresh_queue();
    const Triplets pattern = diagonals("band", order, order, {-3, 0, 1});
    const auto a = pattern.assemble(own, Floats(pattern.size(), 1));
    const QueueCounters before = own.counters();
    const FormattedMatrix<float, Index> arrays = to_format<Index>(a, layout);
    auto back = from_format(arrays);
    const QueueCounters after = own.counters();
    back.update(arrays.values);
    EXPECT_EQ(own.counters().waits, after.waits);
    return after.uploaded_bytes + after.downloaded_bytes - before.uploaded_bytes - before.downloaded_bytes;
  };
  for (const SparseLayout& layout : layouts) EXPECT_EQ(moved_bytes(150, layout), moved_bytes(15, layout));
}

TEST_F(SparseFormatCalls, RefuseBadArrays) {
  const auto refuses = [&](std::initializer_list<std::string> words, const SparseLayout& layout, const Ints& offsets,
                           const Ints& rows, const Ints& cols, std::size_t count) {
    EXPECT_TRUE(refused(Status::invalid_argument, words, [&] {
      (void)from_format<float>(queue, 3, 3, layout, {offsets, rows, Vector<int>(queue, cols), Floats(count)});
    }));
  };
  const SparseLayout blocks{.format = block_csr, .block_rows = 2};
  const SparseLayout slices{.format = sliced_ell, .slice_rows = 2};
  refuses({"row_indices[1] is 3"}, {.format = coo}, {}, {0, 3}, {0, 0}, 2);
  refuses({"row_indices[0] is 3", "set index_base to 1"}, {.format = csc}, {0, 1, 1, 1}, {3}, {}, 1);
  refuses({"offsets[0] is 1", "set index_base to 1"}, {.format = csc}, {1, 2, 2, 2}, {1}, {}, 1);
  refuses({"offsets[2] is 0", "not decrease"}, {.format = csc}, {0, 1, 0, 1}, {1}, {}, 1);
  refuses({"CSC has no col_indices"}, {.format = csc}, {0, 1, 1, 1}, {}, {0}, 1);
  refuses({"offsets has 2", "must have 3"}, blocks, {0, 1}, {}, {0}, 4);
  refuses({"offsets[2] is 2", "1 blocks"}, blocks, {0, 1, 2}, {}, {0}, 4);
  refuses({"values has 5", "block's 4"}, blocks, {0, 1, 1}, {}, {0}, 5);
  refuses({"col_indices[0] is 2", "columns of blocks", "0 to 1"}, blocks, {0, 1, 1}, {}, {2}, 4);
  refuses({"col_indices[0] is -1"}, blocks, {0, 1, 1}, {}, {-1}, 4);
  refuses({"col_indices[5] is -2", "padding is -1"}, {.format = ell, .slice_rows = 4}, {}, {},
          {0, 1, 2, 9, 1, -2, 0, 0}, 8);
  refuses({"col_indices[1] is 0", "1 to 3"}, {.format = ell, .index_base = 1}, {}, {}, {1, 0, 3}, 3);
  refuses({"col_indices has 2", "must have 3"}, {.format = ell}, {}, {}, {1, 0}, 3);
  refuses({"offsets[1] is 1", "multiples of 2"}, slices, {0, 1, 4}, {}, {0, 0, 0, 0}, 4);
  refuses({"slice_rows is 2", "from 3"}, {.format = ell, .slice_rows = 2}, {}, {}, {}, 0);
  refuses({"slice_rows is 0"}, {.format = sliced_ell}, {}, {}, {}, 0);
  refuses({"block_rows is 0"}, {.format = block_csr}, {}, {}, {}, 0);
  refuses({"block_rows is set", "CSR"}, {.block_rows = 2}, {0, 0, 0, 0}, {}, {}, 0);
  refuses({"index_base is 2"}, {.index_base = 2}, {0, 0, 0, 0}, {}, {}, 0);
}

TEST_F(SparseFormatCalls, WriteNothingUnlessAllFits) {
  constexpr Index far = Index{1} << 33;
  const auto a = SparseMatrix<float>::from_csr(queue, 1, far, Ints{0, 1}, Longs{far - 1}, Floats{5});
  Ints offsets{7, 7};
  Ints narrow{7};
  Floats values{7};
  Floats too_many{7, 7};
  EXPECT_TRUE(refused(Status::invalid_argument, {"col_indices holds int32", "use int64"},
                      [&] { to_format(a, {}, {.offsets = offsets, .col_indices = narrow, .values = values}); }));
  EXPECT_TRUE(refused(Status::invalid_argument, {"values has 2", "must have 1"},
                      [&] { to_format(a, {}, {.offsets = offsets, .values = too_many}); }));
  EXPECT_TRUE(refused(Status::invalid_argument, {"overlap"}, [&] {
    to_format(a, {.format = coo}, {.row_indices = narrow, .col_indices = narrow, .values = values});
  }));
  EXPECT_EQ(offsets, (Ints{7, 7}));
  EXPECT_EQ(values, Floats{7});
  EXPECT_EQ(from_format(to_format<Index>(a, {.format = ell})).to_host().col_indices, Longs{far - 1});
}

}  // namespace
}  // namespace gabbro::test
