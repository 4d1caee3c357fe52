// bits/board.py, bits/exact.py, rules/renju.py and the search of fours in mcts/vcf.py, name for name.
#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

constexpr int SIDE = 15, SQUARES = SIDE * SIDE + 1, LINES = 576, LONGEST = 6, X = 0, O = 1, EMPTY = 2;
constexpr int MARGIN = 8;  // bits before a line's first square, so that no shift is negative

using Attack = std::u8string;

template <int N> struct Set {
    std::array<uint64_t, N / 64> words{};
#define OPERATOR(op)                                                                                         \
    Set operator op(Set b) const {                                                                           \
        for (int i = 0; i < N / 64; i++) b.words[i] op## = words[i];                                         \
        return b;                                                                                            \
    }
    OPERATOR(&) OPERATOR(|) OPERATOR(^) bool operator==(const Set &) const = default;
    explicit operator bool() const {
        uint64_t any = 0;
        for (auto word : words) any |= word;
        return any;
    }
    bool has(int n) const { return words[n / 64] >> n % 64 & 1; }
    Set with(int n) const {
        Set set = *this;
        set.words[n / 64] |= 1ull << n % 64;
        return set;
    }
    Set without(int n) const {
        Set set = *this;
        set.words[n / 64] &= ~(1ull << n % 64);
        return set;
    }
    int size() const {
        int count = 0;
        for (auto word : words) count += std::popcount(word);
        return count;
    }
    int last() const {
        for (int i = N / 64; i--;)
            if (words[i]) return 64 * i + std::bit_width(words[i]) - 1;
        return 0;
    }
    void each(auto visit) const {
        for (int i = 0; i < N / 64; i++)
            for (auto word = words[i]; word; word &= word - 1) visit(64 * i + std::countr_zero(word));
    }
};
using Squares = Set<256>;
using Lines = Set<LINES>;

// A board's size and rule. compiled.py fills it in from the engine's own tables.
struct Shape {
    Lines all, through[SQUARES], kept[2][SQUARES], directions[4];
    Squares squares[LINES];
    int16_t size, win_length, renju, heads[2], steps[4], images[8][SQUARES];
    int16_t line[SQUARES][4],
        index[SQUARES][4];                     // a square's row, column and diagonals, and its place in each
    uint8_t rays[2][2][1 << 2 * LONGEST];      // by side, way along the line, and own and blocked squares
    int16_t rows[1 << LONGEST][1 << LONGEST];  // by the two rays
};

// For each side and line, the bits of its marks. Those beyond the edge are set for both.
struct Marks {
    uint32_t bits[2][6 * SIDE];
    Marks(const Shape &shape, const uint8_t *marks) {
        std::fill_n(*bits, 12 * SIDE, ~0u);
        for (int square = 1; square <= shape.size; square++)
            for (int side : {X, O})
                if (marks[square] != side) flip(shape, side, square);
    }
    void flip(const Shape &shape, int side, int square) {
        for (int d = 0; d < 4; d++)
            bits[side][shape.line[square][d]] ^= 1u << (MARGIN + shape.index[square][d]);
    }
    // The squares within so far of a square, in one direction.
    unsigned around(const Shape &shape, int side, int square, int d, int reach) const {
        return bits[side][shape.line[square][d]] >> (MARGIN + shape.index[square][d] - reach) &
               ((2 << 2 * reach) - 1);
    }
};

// What an X on the middle one of eleven squares makes.
struct Made {
    int run, fours = 0;
    bool straight = false;
    std::vector<int> ends;
    static unsigned run_of(unsigned own) {
        return (1u << (5 + std::countr_one(own >> 5))) - (1u << (5 - std::countl_one(own << 27)));
    }
    Made(unsigned own, unsigned gaps, bool seek_ends = true) : run(std::popcount(run_of(own))) {
        if (std::popcount(own) < 3) return;
        for (unsigned gap = 1, last = 0; gap <= gaps; gap *= 2)
            if (unsigned five = run_of(own | gap); gaps & gap & five && std::popcount(five) == 5) {
                if ((five ^ gap) == last) straight = true;
                else fours++;
                last = five ^ gap;
            }
        for (int along = 0; along < 11 && seek_ends && !fours; along++)
            if (gaps >> along & 1 && Made(own | 1 << along, gaps ^ 1 << along, false).straight)
                ends.push_back(along - 5);
    }
    static Made at(const Shape &shape, const Marks &marks, int square, int d) {
        unsigned own = marks.around(shape, X, square, d, 5), other = marks.around(shape, O, square, d, 5);
        return {(own & ~other) | 32, ~(own | other | 32) & 2047};
    }
};

enum Fault { NONE, FIVE, FALSE_THREES, FORBIDDEN };

inline Fault fault(const Shape &shape, Marks marks, int square) {
    auto made = [&](int d) { return Made::at(shape, marks, square, d); };
    Made star[] = {made(0), made(1), made(2), made(3)};
    int fours = 0, too_long = 0, threes = 0, real = 0;
    for (auto &line : star) {
        if (line.run == 5) return FIVE;
        fours += line.fours, too_long += line.run > 5, threes += !line.ends.empty();
    }
    if (too_long || fours > 1) return FORBIDDEN;
    if (threes < 2) return NONE;
    marks.flip(shape, X, square);
    for (int d = 0; d < 4; d++)
        real += std::ranges::any_of(star[d].ends, [&](int along) {
            Fault next = fault(shape, marks, square + along * shape.steps[d]);
            return next == NONE || next == FALSE_THREES;
        });
    return real > 1 ? FORBIDDEN : FALSE_THREES;
}

struct Board {
    const Shape *shape;
    Marks marks;
    int side;
    Squares empty;
    Lines open[2], lacking[2][LONGEST + 1];

    Board(const Shape &shape, const uint8_t *given, int side)
        : shape(&shape), marks(shape, given), side(side) {
        for (int each : {X, O})
            std::fill(lacking[each] + shape.win_length, std::end(lacking[each]), open[each] = shape.all);
        for (int square = 1; square <= shape.size; square++)
            if (given[square] == EMPTY) empty = empty.with(square);
            else count(given[square], square);
    }
    void count(int player, int square) {
        auto lines = lacking[player];
        for (int n = 0; n < shape->win_length; n++)
            lines[n] = lines[n] | (lines[n + 1] & shape->through[square]);
        open[player] = open[player] & shape->kept[player][square];
        open[!player] = open[!player] & (shape->all ^ shape->through[square]);
    }
    void take(int square) {
        count(side, square), marks.flip(*shape, side, square);
        empty = empty.without(square), side = !side;
    }
    Board play(int square) const {
        Board board = *this;
        board.take(square);
        return board;
    }
    Board null_move() const {
        Board board = *this;
        board.side = !side;
        return board;
    }

    Lines own_lines(int n) const { return lacking[side][n] & open[side]; }
    Lines other_lines(int n) const { return lacking[!side][n] & open[!side]; }
    Squares gaps(Lines lines) const {
        Squares squares;
        lines.each([&](int line) { squares = squares | shape->squares[line]; });
        return squares & empty;
    }
    Squares wins() const { return gaps(own_lines(1)); }
    Squares threats() const { return gaps(other_lines(1)); }
    int win_after(int marks) const { return empty.size() - marks + 1; }

    bool is_restricted() const { return shape->renju && side == X; }
    bool is_suspect(int square) const {
        if (!is_restricted()) return false;
        Lines through = shape->through[square], twos = own_lines(3) & through;
        if (twos && std::ranges::none_of(shape->directions, [&](Lines d) { return (twos & d) == twos; }))
            return true;
        return (own_lines(2) & through).size() > 1 || lacking[X][1] & through;
    }
    bool allows(int square) const { return !is_suspect(square) || fault(*shape, marks, square) != FORBIDDEN; }
    bool always_allows(int square) const {
        return !is_suspect(square) || fault(*shape, marks, square) <= FIVE;
    }
    Squares legal() const {
        Squares squares = empty;
        if (is_restricted())
            gaps(own_lines(3) | lacking[X][1]).each([&](int square) {
                if (!allows(square)) squares = squares.without(square);
            });
        return squares;
    }
    bool is_lost() const {
        return other_lines(0) || (is_restricted() && empty && !allows(empty.last()) && !legal());
    }
    bool is_drawn() const {
        return !(open[X] | open[O]) && (!shape->renju || !empty || lacking[O][4] == shape->all);
    }
    bool may_win() const { return open[side] || (shape->renju && side == O); }
    bool is_fragile(const Attack &attack) const {
        Board board = *this;
        for (size_t n = 0; shape->renju && n + 1 < attack.size(); board.take(attack[n++])) {
            if (n % 2 == 0 && !board.always_allows(attack[n])) return true;
            if (n + 2 == attack.size()) return board.threats().size() < 2;
        }
        return false;
    }
    Attack forced_loss() const {
        Squares squares = threats();
        if (!squares || (squares.size() == 1 && allows(squares.last()))) return {};
        auto first = [](Squares set) {
            Attack all;
            set.each([&](int n) { all += n; });
            return all.substr(0, 1);
        };
        Squares allowed = legal();
        Attack reply = first(squares & allowed ? squares & allowed : allowed);
        return reply.empty() ? reply : reply + first(squares.without(reply[0]));
    }
};

inline Attack win_by_fours(const Board &board, size_t effort, bool thorough = false) {
    if (Squares wins = board.wins()) return Attack(1, wins.last());
    if (!board.own_lines(2)) return {};
    const Shape &shape = *board.shape;
    struct Item {
        Board attacker;
        Attack played;
        Lines related;
    };
    static thread_local std::vector<Item> queue;
    queue.clear(), queue.reserve(effort), queue.push_back({board, {}, shape.all});
    for (size_t next = 0; next < queue.size(); next++) {
        auto &[attacker, played, related] = queue[next];
        Lines threes = attacker.own_lines(2), twos = attacker.own_lines(3);
        Squares threats = attacker.threats();
        if (threats.size() > 1) continue;
        for (Lines lines = threes & (threats ? shape.through[threats.last()] : related); lines;
             lines = lines.without(lines.last())) {
            Squares gaps = shape.squares[lines.last()] & attacker.empty;
            char8_t high = gaps.last(), low = gaps.without(high).last();
            for (auto [square, block] : {std::pair{high, low}, {low, high}}) {
                if ((threats && square != threats.last()) || !attacker.allows(square)) continue;
                Lines made = twos & shape.through[square] & (shape.all ^ shape.through[block]);
                if (made & threes || (shape.renju && !attacker.play(square).allows(block)))
                    return played + square + attacker.play(square).forced_loss();
                if (!(made || thorough || threats) || queue.size() >= effort) continue;
                Board after = attacker.play(square);
                after.take(block);
                auto is_same = [&](Item &item) {
                    return item.attacker.empty == after.empty &&
                           std::ranges::equal(item.attacker.marks.bits[X], after.marks.bits[X]);
                };
                if (std::ranges::none_of(queue, is_same))
                    queue.push_back({after, played + square + block,
                                     thorough         ? related
                                     : played.empty() ? made
                                                      : related | made});
            }
        }
    }
    return {};
}

inline Squares defences(const Board &board, const Attack &attack) {
    const Shape &shape = *board.shape;
    if (attack.size() == 1 && (!shape.renju || board.threats())) return board.wins().with(attack[0]);
    Board attacker = board.null_move(), helped = board;
    if (attack.size() < 2 || attacker.is_fragile(attack)) return board.empty;
    Squares squares;
    for (int square : attack) squares = squares.with(square);
    if (Lines threes = board.other_lines(2); attack.size() == 3 && !board.wins())
        board.gaps(threes).each([&](int square) {
            Squares ends = board.gaps(threes & shape.through[square]);
            if (ends.size() > 2 && attacker.always_allows(square))
                squares = squares & (ends.size() == 3 ? ends : Squares().with(square));
        });
    for (size_t n = 1; n + 2 < attack.size(); n += 2) helped.count(board.side, attack[n]);
    return squares | board.gaps(helped.lacking[board.side][2] & board.open[board.side]);
}
