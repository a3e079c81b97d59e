#include "polynomial.h"

#include <gtest/gtest.h>

class Polynomial : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(cudaMalloc(&device_, 1024 * sizeof(float)), cudaSuccess); }
  void TearDown() override { EXPECT_EQ(cudaFree(device_), cudaSuccess); }

  std::vector<float> at(std::vector<float> values) {
    const size_t size = values.size() * sizeof(float);
    EXPECT_EQ(cudaMemcpy(device_, values.data(), size, cudaMemcpyHostToDevice), cudaSuccess);
    EXPECT_EQ(evaluate(device_, values.size()), cudaSuccess);
    EXPECT_EQ(cudaMemcpy(values.data(), device_, size, cudaMemcpyDeviceToHost), cudaSuccess);
    return values;
  }

  float* device_ = nullptr;
};

TEST_F(Polynomial, HasItsValues) {
  ASSERT_EQ(set_coefficients({1, 0, 2}), cudaSuccess);
  EXPECT_EQ(at({0, 1, -3}), (std::vector<float>{1, 3, 19}));
}

TEST_F(Polynomial, CountsEvaluationsAcrossFiles) {
  const unsigned before = evaluations_so_far();
  at(std::vector<float>(100));
  EXPECT_EQ(evaluations_so_far() - before, 100U);
}

TEST_F(Polynomial, RefusesTooManyTerms) { EXPECT_EQ(set_coefficients(std::vector<float>(17)), cudaErrorInvalidValue); }
