// mcts/tree.py and mcts/__init__.py, name for name, and the two functions that compiled.py calls.
#include <deque>
#include <optional>
#include <unordered_map>

#include "network.h"

constexpr int ALWAYS_TRIED = 10;   // with noise, so many first moves get a simulation whatever their priors
constexpr int FEWEST_VISITS = 10;  // for a node to be an example

struct SearchNode;
struct Edge {
    int square;
    SearchNode *child;
    double prior, prior_per_visit = 0, value = 0, weight = 0;
    int visits = 0;
};
using Images = std::array<uint64_t, 8>;  // hashes here, where the engine keeps whole boards

struct SearchNode {
    Board board;
    Images images;
    std::optional<Evaluator> evaluator;
    bool is_root = false, is_open = false, threatened = false;
    int visits = 0, floor = 0, best = 0;
    double value = 0, total = 0, weight = 0, next_prior = 0, scale = 0;
    std::optional<int> proven;
    Squares choices, waiting;
    std::vector<Edge *> edges;
    std::vector<int64_t> untried;  // 256 times the prior, plus a number that breaks ties as the engine does

    SearchNode(const Board &board, Images images) : board(board), images(images) {}
    void set_proven(int score) {
        if (!is_root) proven = score, edges.clear(), value = score > 0 ? 1 : score < 0 ? 0 : 0.5;
    }
    void prove_by_fours(bool first_move) {
        if (board.is_lost()) set_proven(-board.win_after(0));
        else if (board.is_drawn()) set_proven(0);
        else if (int marks =
                     win_by_fours(board, first_move ? EFFORT_AFTER_A_FIRST_MOVE : EFFORT, first_move).size())
            set_proven(board.win_after(marks));
        else if (!board.forced_loss().empty()) set_proven(-board.win_after(2));
    }
    void open(const Network &network, const Attack &threat) {
        Squares legal = board.legal();
        threatened = !threat.empty();
        choices = threatened ? defences(board, threat) & legal : legal;
        floor = -board.win_after(choices == legal ? 0 : 1 + threat.size());
        if (!choices) set_proven(floor);
        waiting = choices, take_shortlist(network), set_untried();
    }
    void take_shortlist(const Network &network) {
        int64_t priors[SQUARES];
        Squares squares = evaluator->shortlist(network, board, waiting, is_root ? SQUARES : SHORTLIST);
        if (choices.size() > 1) evaluator->priors(network, board, squares, threatened, priors);
        else priors[squares.last()] = 1;
        waiting = waiting ^ squares, untried.reserve(squares.size());
        squares.each([&](int square) { untried.push_back(priors[square] << 8 | square); });
    }
    void set_untried() {
        int64_t sum = 0;
        for (int64_t move : untried) sum += move >> 8;
        is_open = true, scale = 1.0 / std::max<int64_t>(sum, 1), find_next();
    }
    void find_next() {
        int64_t best = 0;
        for (int64_t move : untried) best = std::max(best, move);
        if (best) std::swap(*std::ranges::find(untried, best), untried.back());
        next_prior = (best >> 8) * scale;
    }
    void take_proof(Edge *edge, int score) {
        std::erase(edges, edge);
        if (!best || score > floor) best = edge->square, floor = std::max(score, floor);
        if (score > 0 || (score == 0 && !board.may_win()) || (edges.empty() && untried.empty()))
            set_proven(floor);
    }
    Edge *puct_choice(double exploration) {
        if (edges.empty()) return nullptr;
        double spread = std::sqrt(value * (1 - value) + LEAST_VARIANCE),
               weight = exploration * spread * std::sqrt(visits);
        Edge *best = nullptr;
        double highest = next_prior ? value - FIRST_PLAY_REDUCTION * spread + weight * next_prior : -1;
        for (Edge *edge : edges)
            if (double puct = edge->value + weight * edge->prior_per_visit; puct > highest)
                best = edge, highest = puct;
        return best;
    }
};

struct Tree {
    const Network &network;
    std::deque<SearchNode> nodes;
    std::deque<Edge> edges;
    std::unordered_map<uint64_t, SearchNode *> known;
    SearchNode &root;

    static Images after(Images images, const Shape &shape, int side, int square) {
        for (int n = 0; n < 8; n++) {
            uint64_t hash = (2 * shape.images[n][square] + side + 1) * 0x9E3779B97F4A7C15;
            for (int round = 0; round < 2; round++) hash = (hash ^ hash >> 31) * 0xBF58476D1CE4E5B9;
            images[n] += hash;
        }
        return images;
    }
    // With noise, the root's priors are flattened and shaken, so as to find the moves that they overlook.
    Tree(const Network &network, const Shape &shape, const Example &start, const uint8_t *noise)
        : network(network), root(nodes.emplace_back(Board(shape, start.marks, start.side), Images())) {
        root.evaluator.emplace();
        for (int square = 1; square <= shape.size; square++)
            if (start.marks[square] != EMPTY)
                root.images = after(root.images, shape, start.marks[square], square);
            else
                for (int d = 0; d < 4; d++) root.evaluator->look(network, root.board, square, d);
        root.is_root = true, root.visits = root.weight = 1,
        root.value = root.total = root.evaluator->value(network, root.board);
        root.open(network, win_by_fours(root.board.null_move(), EFFORT_AT_THE_ROOT, true));
        for (int64_t &move : root.untried) {
            int64_t square = move & 255, prior = move >> 8;
            for (int n = 1; n < 8; n++)  // of the squares that mirror each other, the first stands for all
                if (root.images[n] == root.images[0] && shape.images[n][square] + 1 < square) prior = 0;
            if (noise) prior = std::sqrt(prior * std::sqrt(prior)) * (64 + noise[square]);
            move = prior << 8 | (255 - square);
        }
        std::erase_if(root.untried, [](int64_t move) { return move < 256; });
        root.set_untried();
    }
    Edge *try_next(SearchNode &node) {
        int square = (node.is_root ? ~node.untried.back() : node.untried.back()) & 255;
        double prior = node.next_prior;
        node.untried.pop_back();
        if (node.untried.empty() && node.waiting) node.take_shortlist(network);
        node.find_next();
        Images images = after(node.images, *node.board.shape, node.board.side, square);
        SearchNode *&child = known[std::ranges::min(images)];
        if (!child) child = &nodes.emplace_back(node.board.play(square), images);
        return node.edges.emplace_back(&edges.emplace_back(square, child, prior));
    }
    void simulate(double exploration, bool widen) {
        static thread_local std::vector<std::pair<SearchNode *, Edge *>> path;
        path.clear();
        SearchNode *node = &root;
        while (Edge *edge = widen ? nullptr : node->puct_choice(exploration))
            path.emplace_back(node, edge), node = edge->child;

        if (!node->proven && !node->is_open)
            node->open(network, win_by_fours(node->board.null_move(), EFFORT));
        while (!node->proven) {
            auto [parent, edge] = path.emplace_back(node, try_next(*node));
            node = edge->child;
            if (node->visits || node->proven) break;
            node->prove_by_fours(parent == &root);
            if (node->proven) break;
            (node->evaluator = parent->evaluator)->play(network, node->board, edge->square);
            Squares threats = node->board.threats();
            if (!threats) break;
            node->open(network, Attack(1, threats.last()));
        }

        if (!node->visits && !node->proven) {
            node->value = node->evaluator->value(network, node->board);
            node->total = node->value * network.estimate_weight, node->weight = network.estimate_weight;
        }
        node->visits++;

        for (int n = path.size(); n--;) {
            auto [node, edge] = path[n];
            node->visits++, edge->visits++;
            edge->prior_per_visit = edge->prior / (1 + edge->visits);
            double value = 1 - edge->child->value;
            double weight = edge->child->proven ? network.estimate_weight : edge->visits;
            node->total += weight * value - edge->weight * edge->value;
            node->weight += weight - edge->weight;
            edge->value = value, edge->weight = weight;
            value = node->total / node->weight;
            node->value = value < 0.5 && node->floor == 0 ? 0.5 : value;
            if (edge->child->proven) node->take_proof(edge, -*edge->child->proven);
        }
    }
};

void write(const SearchNode &node, Example &example) {
    bool won = node.floor > 0 && node.is_open, over = node.edges.empty() && node.untried.empty();
    example.value = won ? 1 : node.is_root && over ? 0.5 * (node.floor == 0) : node.value;
    example.move = node.best, example.proven = won || over || node.proven;
    std::ranges::fill(example.shares, 0);
    example.shape = node.board.shape, example.side = node.board.side, example.threatened = node.threatened,
    example.importance = 1, example.drawn = -1;
    for (int square = 1; square <= node.board.shape->size; square++) {
        example.marks[square] = node.board.empty.has(square)
                                   ? EMPTY
                                   : node.board.marks.around(*node.board.shape, O, square, 0, 0);
        example.shares[square] = node.choices.has(square) + 254 * (won && square == node.best);
    }
    if (won || node.edges.empty()) return;
    auto assured = [](Edge *edge) { return edge->value - 0.5 / std::sqrt(edge->visits); };
    Edge *best = std::ranges::max(node.edges, {}, assured);
    double spread = std::sqrt(node.value * (1 - node.value) + LEAST_VARIANCE), all = 0;
    // In so short a search, visits say more about the priors than about the moves, so the values count too.
    auto merit = [&](Edge *edge) {
        return (edge->visits - 0.8) * std::exp(5 * std::min(edge->value - best->value, 0.0) / spread);
    };
    for (Edge *edge : node.edges) all += merit(edge);
    for (Edge *edge : node.edges) example.shares[edge->square] += 254 * merit(edge) / all + 0.5;
    example.move = best->square;
}

// Searches from the first example and fills it in. After it come the nodes with enough visits, as many as fit.
extern "C" int search_position(const Network &network, int simulations, double exploration,
                               const uint8_t *noise, Example *examples, int room) {
    Tree tree(network, *examples->shape, *examples, noise);
    SearchNode &root = tree.root;
    if (Attack attack = win_by_fours(root.board, EFFORT_AT_THE_ROOT, true); !attack.empty())
        root.floor = 1, root.best = attack[0];
    while (root.visits <= simulations && root.floor <= 0 && (root.edges.size() || root.untried.size())) {
        if (root.visits > simulations / 8 && root.choices.size() == 1) break;
        tree.simulate(exploration, noise && root.visits <= ALWAYS_TRIED && root.untried.size());
    }
    int count = 0;
    for (SearchNode &node : tree.nodes)
        if (node.is_root ||
            (count < room && node.visits >= FEWEST_VISITS && node.is_open && !node.board.threats()))
            write(node, examples[count++]);
    return count;
}

extern "C" void add_gradient(const Weights<float> &weights, const Example *examples, int count,
                             Weights<float> &gradient) {
    for (int n = 0; n < count; n++) learn(weights, examples[n], gradient);
}
