// Solver options as JSON.
#include <filesystem>
#include <fstream>
#include <gabbro/options.hpp>

#include "support/fixture.hpp"

namespace gabbro::test {
namespace {

// Stored files must open in every later release, so this text and the names below are only ever added to.
constexpr const char* everything = R"({
  "format": 1,
  "method": "idr",
  "precond": "ilut",
  "tolerance": 1.0000000000000002e-10,
  "absolute_tolerance": 1e-300,
  "max_iterations": 9007199254740993,
  "restart": 17,
  "rank_threshold": 0.25,
  "mixed_precision": true,
  "forbid_direct": true,
  "shadow_vectors": 8,
  "precond_options": {
    "on_update": "rebuild",
    "full_precision": true,
    "block_size": 3,
    "degree": 4,
    "fill_level": 2,
    "sweeps": 5,
    "drop_tolerance": 0.001,
    "fill_factor": 7.5,
    "relaxation": 1.5,
    "strength": 1,
    "coarse_size": 600
  }
}
)";

TEST(OptionFiles, EachKeyHasItsMember) {
  const SolverOptions options{.method = Method::idr,
                              .precond = Precond::ilut,
                              .tolerance = 1.0000000000000002e-10,
                              .absolute_tolerance = 1e-300,
                              .max_iterations = 9007199254740993,
                              .restart = 17,
                              .rank_threshold = 0.25,
                              .mixed_precision = true,
                              .forbid_direct = true,
                              .shadow_vectors = 8,
                              .precond_options = {.on_update = OnUpdate::rebuild,
                                                  .full_precision = true,
                                                  .block_size = 3,
                                                  .degree = 4,
                                                  .fill_level = 2,
                                                  .sweeps = 5,
                                                  .drop_tolerance = 0.001,
                                                  .fill_factor = 7.5,
                                                  .relaxation = 1.5,
                                                  .strength = 1,
                                                  .coarse_size = 600}};
  EXPECT_EQ(format_solver_options(options), everything);
  EXPECT_EQ(format_solver_options(parse_solver_options(everything)), everything);
  EXPECT_EQ(format_solver_options({}), "{\n  \"format\": 1\n}\n");
}

TEST(OptionFiles, StoredNamesKeepTheirMeaning) {
  const auto with = [](const std::string& key, const std::string& word) {
    return parse_solver_options("{\"" + key + "\": \"" + word + "\"}");
  };
  int number = 0;
  for (const char* method : {"auto", "cg", "bicgstab", "gmres", "lu", "cholesky", "ldlt", "qr", "minres", "fgmres",
                             "idr", "bicg", "cgs", "qmr", "tfqmr", "lsqr", "lsmr", "refinement", "sparse_lu"}) {
    EXPECT_EQ(with("method", method).method, static_cast<Method>(number++)) << method;
  }
  number = 0;
  for (const char* precond : {"auto", "none", "jacobi", "ilu0", "ic0", "amg", "block_jacobi", "chebyshev",
                              "gauss_seidel", "ilu", "ic", "ilut", "spai"}) {
    EXPECT_EQ(with("precond", precond).precond, static_cast<Precond>(number++)) << precond;
  }
  number = 0;
  for (const std::string how : {"refresh", "keep", "rebuild"}) {
    const SolverOptions options = parse_solver_options(R"({"precond_options": {"on_update": ")" + how + "\"}}");
    EXPECT_EQ(options.precond_options.on_update, static_cast<OnUpdate>(number++)) << how;
  }
}

TEST(OptionFiles, WhatIsNotNamedStays) {
  const std::vector<double> modes{1, 2};
  SolverOptions defaults{.method = Method::gmres, .restart = 5, .forbid_direct = true};
  defaults.precond_options = {.degree = 2, .near_null_space = MatrixView(Pointer(modes.data()), 2, 1)};
  const SolverOptions options = parse_solver_options(R"({"restart": 1e2, "forbid_direct": false})", defaults);
  EXPECT_EQ(options.method, Method::gmres);
  EXPECT_EQ(options.restart, 100);
  EXPECT_FALSE(options.forbid_direct);
  EXPECT_EQ(options.precond_options.degree, 2);
  EXPECT_EQ(options.precond_options.near_null_space.c_view().rows, 2);
}

TEST(OptionFiles, FaultsAreNamed) {
  const std::initializer_list<std::pair<std::string, std::string>> cases{
      {"{\n\n\"tolerence\": 1}", R"(:3: "tolerence" is no option. Did you mean "tolerance"?)"},
      {R"({"tol": 1})", R"(mean "tolerance"?)"},
      {R"({"Max-Iters": 1})", R"(mean "max_iterations"?)"},
      {R"({"degree": 1})", R"("degree", inside "precond_options")"},
      {R"({"precond_options": {"restart": 1}})", R"("restart", outside "precond_options")"},
      {R"({"precond_options": {"format": 1}})", R"("format" is no option)"},
      {R"({"precond_options": {"zzzzzz": 1}})", "The keys here are on_update"},
      {R"({"restart": 1, "precond_options": {}, "restart": 1})", R"("restart" is given twice)"},
      {R"({"precond_options": {}, "precond_options": {}})", "twice"},
      {"{\r\"restart\": 2.5\r}", R"(:2: "restart" is 2.5, but must be a whole number)"},
      {R"({"restart": "30"})", R"("restart" is "30")"},
      {R"({"restart": -1})", "not negative"},
      {R"({"restart": 9223372036854775808})", "below 2^63"},
      {R"({"restart": [1]})", R"("restart" is an array)"},
      {R"({"restart": {"degree": 1}})", R"("restart" is an object)"},
      {R"({"tolerance": null})", R"("tolerance" is null)"},
      {R"({"tolerance": 1e-999})", "rounds to zero"},
      {R"({"tolerance": 1e999})", "overflow"},
      {R"({"rank_threshold": 1})", "below 1"},
      {R"({"precond_options": {"relaxation": 2}})", "below 2"},
      {R"({"precond_options": {"fill_level": 0}})", R"(must be above 0; for no fill, use "ilu0")"},
      {R"({"precond_options": {"drop_tolerance": 0.0}})", "to drop nothing"},
      {R"({"precond_options": {"strength": -0}})", "to count every link"},
      {R"({"precond_options": 3})", "must be an object"},
      {R"({"forbid_direct": 1})", "true or false"},
      {R"({"method": 1})", R"(one of "auto", "cg")"},
      {R"({"precond": "custom"})", R"("precond" is "custom")"},
      {R"({"new": [{"format": 1}], "format": 2})", "format 2 needs a later Gabbro"},
      {R"({"format": "1"})", R"("format" is "1", but must be a format)"},
      {R"({"format": 0})", R"("format" is 0)"},
      {R"({"precond": ""})", R"("precond" is "")"},
      {"[]", "must be an object"},
      {"", "not valid JSON"},
      {"{\"restart\": 1,\n}", ":2: this is not valid JSON"},
      {"{} {}", "not valid JSON"},
      {std::string("{}\0{", 4), "zero byte"},
      {std::string(100'000, '['), "must be an object"},
      {"{}" + std::string(1 << 20, ' '), "1 MiB"},
  };
  for (const auto& fault : cases) {
    EXPECT_TRUE(refused(Status::bad_input, {fault.second}, [&] { return parse_solver_options(fault.first); }));
  }
  EXPECT_TRUE(refused(Status::invalid_argument, {"restart"}, [] { return format_solver_options({.restart = -1}); }));
}

TEST(OptionFiles, FilesAreReadAsPeopleSaveThem) {
  const std::string path = testing::TempDir() + "gabbro-options-" + std::to_string(std::random_device()()) + ".json";
  EXPECT_TRUE(refused(Status::bad_input, {path, "cannot open"}, [&] { return read_solver_options(path); }));
  write_solver_options(path, parse_solver_options(everything));
  EXPECT_EQ(format_solver_options(read_solver_options(path)), everything);

  const std::string plain = "// Tuned\r\n{\r\n\t\"restart\": /* long */ 70\r\n}";
  std::string utf16 = "\xff\xfe";
  for (const char letter : plain) utf16 += {letter, '\0'};
  for (const std::string& bytes : {plain, "\xef\xbb\xbf" + plain, utf16}) {
    std::ofstream(path, std::ios::binary) << bytes;
    EXPECT_EQ(read_solver_options(path).restart, 70);
  }
  std::filesystem::remove(path);
}

TEST(OptionFiles, TheCallersStructsAreRespected) {
  auto options = detail::sized<gabbro_solver_options>();
  auto precond = detail::sized<gabbro_precond_options>();
  const std::string json = R"({"restart": 9, "precond_options": {"coarse_size": 4}})";
  precond.size = offsetof(gabbro_precond_options, coarse_size);
  EXPECT_EQ(gabbro_solver_options_parse(json.data(), std::ssize(json), &options, &precond), GABBRO_BAD_INPUT);
  EXPECT_EQ(options.restart + precond.coarse_size, 0);
  precond.size = sizeof precond;
  ASSERT_EQ(gabbro_solver_options_parse(json.data(), std::ssize(json), &options, &precond), GABBRO_OK);
  EXPECT_EQ(options.precond_options->coarse_size, 4);
  auto another = detail::sized<gabbro_precond_options>();
  EXPECT_EQ(gabbro_solver_options_parse("{}", 2, &options, &another), GABBRO_INVALID_ARGUMENT);
  EXPECT_EQ(options.precond_options, &precond);

  std::string small(8, ' ');
  Index length = 0;
  EXPECT_EQ(gabbro_solver_options_format(&options, small.data(), 8, &length), GABBRO_INVALID_ARGUMENT);
  EXPECT_GT(length, 8);
}

}  // namespace
}  // namespace gabbro::test
