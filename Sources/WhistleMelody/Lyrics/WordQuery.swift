import Glibc
import WhistleSystem

/// Words that someone remembers of a song, perhaps not quite rightly.
package struct WordQuery: Sendable {
    package struct Fit: Sendable {
        /// The one line that holds most of the match.
        package let line: LyricLine
        /// About four for each word that matched, less what the mistakes cost.
        package let score: Float
    }

    /// Counted in Unicode scalars.
    package static let mostCharacters: Int = 300

    /// Hashed as `Lyrics.gramHashes` are. Empty for a very short query.
    package let gramHashes: [UInt32]
    private let sought: [LetterAlignment.Sought]
    /// The score of an exact match.
    private let fullScore: Float

    /// A longer run of letters is several words, in a script or a hurry that leaves out spaces.
    private static let longestWord: Int = 13
    private static let logOddsWithNoEvidence: Float = -4.2
    private static let highestLogOdds: Float = 10

    /// Nil if the text has no letters.
    package init?(_ text: String) {
        var skeleton = Skeleton()
        var sought: [LetterAlignment.Sought] = []
        for word in String(text.unicodeScalars.prefix(WordQuery.mostCharacters)).split(whereSeparator: \.isWhitespace) {
            skeleton.append(String(word))
            // One ligature can fold to many letters.
            let letters: ArraySlice<Skeleton.Letter> = skeleton.letters.prefix(WordQuery.mostCharacters)[
                sought.count...]
            sought += letters.map { .init(letter: $0, worth: WordQuery.worth(of: $0, inWordOf: letters.count)) }
        }
        guard !sought.isEmpty else { return nil }
        self.sought = sought
        gramHashes = skeleton.gramHashes
        fullScore = WordQuery.score(sought.reduce(0) { $0 + $1.worth })
    }

    /// The best local alignment. Nil when it is no better than chance.
    package func fit(in lyrics: Lyrics) -> Fit? {
        var skeleton = Skeleton()
        let spans: [Range<Int>] = lyrics.lines.map { line in
            let start: Int = skeleton.letters.count
            skeleton.append(line.text)
            return start..<skeleton.letters.count
        }
        let alignment = LetterAlignment(of: sought, with: skeleton.letters)
        let score: Float = WordQuery.score(alignment.points)
        // A word or two cannot beat chance by much, so they count when nearly all of their letters match.
        guard score >= min(0.8 * fullScore, evenScore - 3) else { return nil }
        // Aligning backwards from the end finds the start, which the search need not then keep track of.
        let before: [Skeleton.Letter] = skeleton.letters[..<alignment.end].suffix(3 * sought.count).reversed()
        let length: Int = LetterAlignment(of: sought.reversed(), with: before).end
        let matched: Range<Int> = alignment.end - length..<alignment.end
        let fullest: LyricLine? = zip(lyrics.lines, spans).max {
            $0.1.clamped(to: matched).count < $1.1.clamped(to: matched).count
        }?.0
        return fullest.map { Fit(line: $0, score: score) }
    }

    /// That the song with `score` is the one meant, given the best scores of the other songs.
    package func logOdds(of score: Float, rivals: [Float]) -> Float {
        // The song meant may be a rival, or one that is not here at all.
        let others: [Float] = rivals + [evenScore]
        // However rare three words are here, many songs elsewhere have them.
        let ceiling: Float = min(WordQuery.highestLogOdds, 0.4 * fullScore - 3.8)
        let evidence: Float = min(ceiling, score - WordQuery.logOfSum(ofLogs: others))
        return WordQuery.logOfSum(ofLogs: [evidence, WordQuery.logOddsWithNoEvidence])
    }

    /// The score that is as likely to be chance as not. A longer query has more ways to be lucky.
    private var evenScore: Float { max(7, 1.4 + 3 * log(fullScore)) }

    /// A long word tells little more than a short one, since its first letters give away the rest.
    private static func worth(of letter: Skeleton.Letter, inWordOf count: Int) -> LetterAlignment.Points {
        let weight = Float(Skeleton.weight(of: letter))
        let alphabetic: Float = count > longestWord ? 0.9 : min(1.25, 0.2 + 3.2 / Float(count))
        return LetterAlignment.Points((weight > 1 ? weight : alphabetic) * Float(LetterAlignment.pointsPerLetter))
    }

    private static func score(_ points: LetterAlignment.Points) -> Float {
        Float(points) / Float(LetterAlignment.pointsPerLetter)
    }

    private static func logOfSum(ofLogs logs: [Float]) -> Float {
        let highest: Float = logs.max() ?? 0
        return highest + log(logs.reduce(0) { $0 + exp($1 - highest) })
    }
}
