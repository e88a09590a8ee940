namespace GABBRO_PRECISION::elements {

TEST(GABBRO_X(Elements_, ), AreSetCopiedAndTransposed) {
  const Mat a = field.random(5, 7);
  const Mat b = field.random(5, 7);
  const Held da(a);
  Mat set(5, 7);
  std::ranges::fill(set.values, field.number(2, 1));
  set = set + identity(5, 7);
  for (const auto uplo : {MagmaLower, MagmaUpper, MagmaFull}) {
    const Held db(b);
    GABBRO_X(magmablas_, lacpy)(uplo, 5, 7, da, da.ld, db, db.ld, queue);
    EXPECT_NEAR_TO(db.get(), uplo == MagmaFull ? a : overlay(uplo, a, b));
    GABBRO_X(magmablas_, laset)(uplo, 5, 7, scalar<T>(set(1, 0)), scalar<T>(set(0, 0)), db, db.ld, queue);
    EXPECT_NEAR_TO(db.get(), uplo == MagmaFull ? set : overlay(uplo, set, b));
  }
  EXPECT_NEAR_TO(GABBRO_X(magmablas_, lange)(MagmaFrobeniusNorm, 5, 7, da, da.ld, nullptr, 0, queue), norm(a));
  EXPECT_NEAR_TO(GABBRO_X(magmablas_, lange)(MagmaOneNorm, 5, 7, Held(set), 8, nullptr, 0, queue),
                 4 * abs(set(1, 0)) + abs(set(0, 0)));
  const Held turned(Mat(7, 5));
  GABBRO_X(magmablas_, transpose)(5, 7, da, da.ld, turned, turned.ld, queue);
  EXPECT_NEAR_TO(turned.get(), op(MagmaTrans, a));
  GABBRO_X(magmablas_, transpose_inplace)(5, turned, turned.ld, queue);
  EXPECT_NEAR_TO(corner(turned.get(), 5, 5), corner(a, 5, 5));
}

TEST(GABBRO_X(Elements_, ), RowsAreExchanged) {
  const Mat a = field.random(4, 3);
  const int pivots[] = {99, 4, 4};
  Mat exchanged = a;
  for (int j = 0; j < 3; ++j) {
    for (const int i : {1, 2}) std::swap(exchanged(i, j), exchanged(3, j));
  }
  const Held da(a);
  GABBRO_X(magmablas_, laswpx)(3, da, 1, da.ld, 2, 3, pivots, 1, queue);
  EXPECT_NEAR_TO(da.get(), exchanged);
  GABBRO_X(magmablas_, laswpx)(3, da, 1, da.ld, 2, 3, pivots, -1, queue);
  EXPECT_NEAR_TO(da.get(), a);
  const Held turned(op(MagmaTrans, a));
  GABBRO_X(magmablas_, laswp)(3, turned, turned.ld, 2, 3, pivots, 1, queue);
  EXPECT_NEAR_TO(turned.get(), op(MagmaTrans, exchanged));
}

TEST(GABBRO_X(Elements_, ), ArePrintedAndClassified) {
  const Mat a = field.number(1.5, -2) * identity(1, 2);
  const std::string text =
      field.complex ? "[\n   1.5000-2.0000i   0.0000+0.0000i\n];\n" : "[\n   1.5000   0.0000\n];\n";
  const Mat shown = a + Mat(1, 2);  // Without negative zeros.
  EXPECT_EQ(output([&] { GABBRO_X(magma_, print)(1, 2, Held(shown, Place::host), 4); }), text);
  EXPECT_EQ(output([&] { GABBRO_X(magma_, print_gpu)(1, 2, Held(shown), 4, queue); }), text);
  for (const double value : {1.0, HUGE_VAL, std::nan("")}) {
    const T x = scalar<T>(field.complex ? Z(0, value) : value);
    EXPECT_EQ(GABBRO_X(magma_, _isnan)(x), std::isnan(value));
    EXPECT_EQ(GABBRO_X(magma_, _isinf)(x), std::isinf(value));
    EXPECT_EQ(GABBRO_X(magma_, _isnan_inf)(x), !std::isfinite(value));
  }
}

}  // namespace GABBRO_PRECISION::elements
