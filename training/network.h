// mcts/network.py: in whole numbers for the search, and with its gradient for fitting.
#pragma once
#include <cmath>

#include "board.h"

constexpr int OUTPUTS = 2 + STEERING;

template <class T> struct Head {
    T hidden[UNITS][HIDDEN], biases[FILL_LEVELS][HIDDEN], outputs[HIDDEN + 2][OUTPUTS];
};
// The rows are there twice, the second time with the two sides' units swapped.
template <class T> struct Weights {
    T thresholds[UNITS], rows[2][ROWS][UNITS];
    Head<T> heads[HEADS];
};

template <int N, class T> void add_times(T *__restrict sum, const auto *row, std::type_identity_t<T> times) {
    for (int i = 0; i < N; i++) sum[i] += row[i] * times;
}

// The row of weights for what a side sees from a square, in one direction.
inline int row_of(const Shape &shape, const Marks &marks, int side, int square, int d) {
    int reach = shape.win_length, ray = (1 << reach) - 1;
    unsigned own = marks.around(shape, side, square, d, reach),
             blocked = marks.around(shape, !side, square, d, reach);
    return shape.rows[shape.rays[side][0][(own & ray) << reach | (blocked & ray)]]
                     [shape.rays[side][1][own >> (reach + 1) << reach | blocked >> (reach + 1)]];
}

inline int fill_level(int empty) { return std::min(int(std::sqrt(empty)) / 2, FILL_LEVELS - 1); }

// The rows of a square's eight patterns, one side's in the even places.
struct Patterns {
    uint16_t rows[8]{};
    void look(const Shape &shape, const Marks &marks, int side, int square, int d) {
        rows[2 * d] = row_of(shape, marks, side, square, d),
                 rows[2 * d + 1] = row_of(shape, marks, !side, square, d);
    }
    bool operator==(const Patterns &) const = default;
    template <class T> T rough_score(const Weights<T> &weights, int unit) const {
        T sum = 0;
        for (int n = 0; n < 8; n++) sum += weights.rows[n % 2][rows[n]][unit];
        return sum;
    }
    template <int N, class T> std::array<T, N> units(const Weights<T> &weights) const {
        std::array<T, N> units;
        auto &[own, other] = weights.rows;
        for (int i = 0; i < N; i++) {
            T sum = weights.thresholds[i] + (own[rows[0]][i] + other[rows[1]][i]) +
                    (own[rows[2]][i] + other[rows[3]][i]) + (own[rows[4]][i] + other[rows[5]][i]) +
                    (own[rows[6]][i] + other[rows[7]][i]);
            units[i] = sum > 0 ? sum : 0;
        }
        return units;
    }
};

struct Network {
    Weights<int16_t> weights;
    int64_t odds[4096], sharpness, estimate_weight;
};

struct Evaluator {
    Patterns patterns_at[SQUARES];  // X's patterns and units are in the even places
    uint16_t total[UNITS]{};
    int outputs[OUTPUTS];

    void count(const Network &network, int square, int sign) {
        auto units = patterns_at[square].units<UNITS>(network.weights);
        for (int i = 0; i < UNITS; i++) total[i] += sign * units[i];
    }
    void look(const Network &network, const Board &board, int square, int d) {
        count(network, square, -1), patterns_at[square].look(*board.shape, board.marks, X, square, d),
            count(network, square, 1);
    }
    void play(const Network &network, const Board &after, int square) {
        const Shape &shape = *after.shape;
        count(network, square, -1);
        for (int d = 0; d < 4; d++) {
            unsigned gaps = ~(after.marks.around(shape, X, square, d, shape.win_length) |
                              after.marks.around(shape, O, square, d, shape.win_length));
            for (gaps &= (2 << 2 * shape.win_length) - 1; gaps; gaps &= gaps - 1)
                look(network, after, square + (std::countr_zero(gaps) - shape.win_length) * shape.steps[d],
                     d);
        }
    }
    double value(const Network &network, const Board &board) {
        auto &head = network.weights.heads[board.shape->heads[board.side]];
        int hidden[HIDDEN], bias = fill_level(board.empty.size());
        for (int j = 0; j < HIDDEN; j++) hidden[j] = head.biases[bias][j] * 512;
        for (int i = 0; i < UNITS; i++) add_times<HIDDEN>(hidden, head.hidden[i], int(total[i ^ board.side]));
        for (int k = 0; k < OUTPUTS; k++) outputs[k] = head.outputs[HIDDEN][k] * 256;
        for (int j = 0; j < HIDDEN; j++)
            add_times<OUTPUTS>(outputs, head.outputs[j], std::max(hidden[j], 0) >> 9);
        double odds = network.odds[std::clamp(outputs[0] >> 10, -640, 640) & 4095];
        return odds / (odds + network.odds[0]);
    }
    Squares shortlist(const Network &network, const Board &board, Squares squares, int most) const {
        if (squares.size() <= most) return squares;
        int keys[SQUARES], *end = keys;
        squares.each(
            [&](int at) { *end++ = patterns_at[at].rough_score(network.weights, board.side) * 256 + at; });
        std::nth_element(keys, end - most, end);
        Squares chosen;
        for (int *key = end - most; key < end; key++) chosen = chosen.with(*key & 255);
        return chosen;
    }
    void priors(const Network &network, const Board &board, Squares squares, bool threatened,
                int64_t *priors) const {
        auto &head = network.weights.heads[board.shape->heads[board.side]];
        int16_t steering[STEERING],
            below[STEERING]{};  // the engine's one multiplication carries from the place below
        for (int k = 0; k < STEERING; k++)
            steering[k ^ board.side] =
                ((outputs[k + 2] + threatened * head.outputs[HIDDEN + 1][k + 2] * 256) * network.sharpness +
                 32768) >>
                16;
        std::copy_n(steering + 1, STEERING - 1, below);
        squares.each([&](int square) {
            auto units = patterns_at[square].units<STEERING>(network.weights);
            int logit = 0, carry = 1 << 15;
            for (int k = 0; k < STEERING; k++) logit += units[k] * steering[k], carry += units[k] * below[k];
            priors[square] = network.odds[(logit + (carry >> 16)) >> 4 & 4095];
        });
    }
};

// A position, and what a search found out about it.
struct Example {
    const Shape *shape;
    float value, drawn, importance;  // `drawn` is below 0 where it is not known
    uint8_t move, side, threatened, proven, marks[SQUARES];
    uint8_t shares[SQUARES];  // 0 where the search could not play, and otherwise 1 more than its share of 254
};

// Eight sums side by side, since a compiler may not reorder one.
template <int N> float dot(const float *a, const float *b) {
    float sums[8]{};
    for (int i = 0; i < N / 8 * 8; i += 8)
        for (int j = 0; j < 8; j++) sums[j] += a[i + j] * b[i + j];
    for (int i = N / 8 * 8; i < N; i++) sums[i % 8] += a[i] * b[i];
    return (sums[0] + sums[4]) + (sums[1] + sums[5]) + ((sums[2] + sums[6]) + (sums[3] + sums[7]));
}

// Turns each square's logit into the error of its prior.
inline void compare(float *logits, const Example &example, float importance) {
    float all_odds = 0, all_shares = 0;
    for (int square = 0; square < SQUARES; square++)
        if (example.shares[square])
            all_odds += logits[square] = std::exp(std::clamp(logits[square], -30.f, 30.f)),
                        all_shares += example.shares[square] - 1;
    for (int square = 0; square < SQUARES; square++) {
        float share = (example.shares[square] - 1) / all_shares, prior = logits[square] / all_odds;
        logits[square] = example.shares[square] && all_shares ? importance * (prior - share) : 0;
    }
}

// Adds to the gradient of the cross-entropy. The scales are those of the whole numbers above.
inline void learn(const Weights<float> &weights, const Example &example, Weights<float> &gradient) {
    const Shape &shape = *example.shape;
    const Marks marks(shape, example.marks);
    auto &head = weights.heads[shape.heads[example.side]];
    auto &change = gradient.heads[shape.heads[example.side]];
    std::array<float, UNITS> units[SQUARES];
    float total[UNITS]{}, hidden[HIDDEN], outputs[OUTPUTS]{}, logits[SQUARES]{}, rough_scores[SQUARES]{};
    Patterns patterns_at[SQUARES];
    int empty = 0;
    bool seen[SQUARES]{};
    for (int square = 1; square <= shape.size; square++)
        if (example.marks[square] == EMPTY) {
            for (int d = 0; d < 4; d++) patterns_at[square].look(shape, marks, example.side, square, d);
            empty++;
        }
    for (int square = 1; square <= shape.size; square++)
        if ((seen[square] = patterns_at[square] != Patterns()))
            add_times<UNITS>(total, (units[square] = patterns_at[square].units<UNITS>(weights)).data(), 0.125);
    std::copy_n(head.biases[fill_level(empty)], HIDDEN, hidden);
    for (int i = 0; i < UNITS; i++) add_times<HIDDEN>(hidden, head.hidden[i], total[i]);
    float inputs[HIDDEN + 2], errors[OUTPUTS]{}, blame[HIDDEN], total_blame[UNITS];
    for (int j = 0; j < HIDDEN; j++) inputs[j] = std::max(hidden[j], 0.f);
    inputs[HIDDEN] = 1, inputs[HIDDEN + 1] = 0;
    for (int j = 0; j <= HIDDEN; j++) add_times<OUTPUTS>(outputs, head.outputs[j], inputs[j]);
    add_times<STEERING>(outputs + 2, head.outputs[HIDDEN + 1] + 2, example.threatened);

    float value = 1 / (1 + std::exp(-outputs[0])), doubt = 1 - std::abs(2 * example.value - 1);
    errors[0] = 10 * example.importance * (value - example.value);
    if (example.drawn >= 0) errors[1] = doubt * (1 / (1 + std::exp(-outputs[1])) - example.drawn);
    for (int square = 1; square <= shape.size; square++)
        if (seen[square] && example.shares[square])
            logits[square] = dot<STEERING>(units[square].data(), outputs + 2),
            rough_scores[square] = patterns_at[square].rough_score(weights, 0);
    compare(logits, example, example.importance);
    compare(rough_scores, example, example.importance * !example.threatened);
    for (int square = 1; square <= shape.size; square++)
        if (seen[square]) add_times<STEERING>(errors + 2, units[square].data(), logits[square]);

    add_times<STEERING>(change.outputs[HIDDEN + 1] + 2, errors + 2, example.threatened);
    for (int j = 0; j <= HIDDEN; j++) add_times<OUTPUTS>(change.outputs[j], errors, inputs[j]);
    for (int j = 0; j < HIDDEN; j++) blame[j] = hidden[j] > 0 ? dot<OUTPUTS>(head.outputs[j], errors) : 0;
    add_times<HIDDEN>(change.biases[fill_level(empty)], blame, 1);
    for (int i = 0; i < UNITS; i++) {
        add_times<HIDDEN>(change.hidden[i], blame, total[i]);
        total_blame[i] = dot<HIDDEN>(head.hidden[i], blame) * 0.125f;
    }
    float steering[UNITS]{}, thresholds[UNITS]{};
    std::copy_n(outputs + 2, STEERING, steering);
    for (int square = 1; square <= shape.size; square++)
        if (seen[square]) {
            float own[UNITS];
            for (int i = 0; i < UNITS; i++)
                own[i] = (units[square][i] > 0) * (total_blame[i] + steering[i] * logits[square]);
            add_times<UNITS>(thresholds, own, 1);
            own[0] = rough_scores[square];
            unsigned used = 0;
            for (int n = 0; n < 8; n++) used |= (patterns_at[square].rows[n] != 0) << n;
            for (; used; used &= used - 1) {
                int n = std::countr_zero(used);
                add_times<UNITS>(gradient.rows[n % 2][patterns_at[square].rows[n]], own, 1);
            }
        }
    add_times<UNITS>(gradient.thresholds, thresholds, 1);
}
