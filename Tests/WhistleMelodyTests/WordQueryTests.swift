import TestSupport
import Testing
import WhistleMelody

@Suite(.bounded)
struct WordQueryTests {
    static let song = """
        [00:05]The kettle sings on a Tuesday morning
        [00:10]And all my herons wade through yellow barley fields
        [00:15]Déjà vu at the café door
        [00:20]床前明月光，疑是地上霜
        [00:25]カラスなぜなくの
        [00:30]Во поле берёза стояла
        [00:35]아리랑 고개로 넘어간다
        """

    func fit(_ words: String) -> WordQuery.Fit? { Lyrics(text: Self.song).flatMap { WordQuery(words)?.fit(in: $0) } }

    func logOdds(_ words: String, equalRivals: Int = 0) throws -> Float {
        let score = try #require(fit(words)).score
        return try #require(WordQuery(words)).logOdds(of: score, rivals: Array(repeating: score, count: equalRivals))
    }

    @Test(arguments: [
        ("KETLE SINGZ ON A TUSDAY", 5), ("morning and all my herons wade", 10), ("tuesday morning and", 5),
        ("my herons something through yellow barley", 10), ("dejavu at the cafe", 15), ("herons", 10), ("明月", 20),
        ("床前看月光", 20), ("からす なぜ", 25), ("ПОЛЕ БЕРЕЗА", 30), ("고개로넘어", 35),
    ])
    func halfRememberedWordsFindTheirLine(words: String, start: Double) { #expect(fit(words)?.line.start == start) }

    @Test(arguments: ["the ship sails at dawn and all is well", "walrus", "白日依山尽"])
    func otherWordsDoNotFit(words: String) { #expect(fit(words) == nil) }

    @Test func wordsCountForMoreTogetherAndInOrder() throws {
        let together = try #require(fit("herons wade through yellow")).score
        #expect(fit("through yellow herons wade")?.score ?? 0 < together)
        #expect(fit("kettle sings through yellow")?.score ?? 0 < together)
    }

    @Test(arguments: ["all my herons something through yellow barley", "all my herons through yellow barley"])
    func halfALineIsConfidentUnlessAnotherSongSharesIt(words: String) throws {
        #expect(try logOdds(words) >= 2.6)
        #expect((-1...1).contains(try logOdds(words, equalRivals: 1)))
    }

    @Test(arguments: ["tuesday morning", "and all my", "through yellow barley"])
    func aFewWordsAreNeverConfident(words: String) throws { #expect((-4.2..<2.6).contains(try logOdds(words))) }

    @Test(arguments: ["Kettle, SINGS", "morning and all", "明月", "からす"])
    func aQuerysGramsAreAmongItsSongs(words: String) throws {
        let grams = try #require(WordQuery(words)).gramHashes
        #expect(!grams.isEmpty)
        #expect(try #require(Lyrics(text: Self.song)).gramHashes.contains(grams))
    }

    /// The note sends a line the slow way, through Unicode's tables.
    @Test(arguments: ["Déjà vu, Søren’s quiz", "Ёлка—ΟΔΌΣ", "ガラスのコーヒー、「月」！", "아리랑 고개"])
    func commonScriptsFoldAsRareOnesDo(text: String) throws {
        #expect(try #require(Lyrics(text: text)).gramHashes == Lyrics(text: text + "♪")?.gramHashes)
    }

    /// Indexes on disk hold them.
    @Test func hashesDoNotChange() { #expect(WordQuery("herons")?.gramHashes == [0xDA63_43DC, 0xF903_1D99]) }

    @Test func aQueryNeedsLettersAndHasALimit() {
        #expect(WordQuery(" ?! ♪") == nil)
        #expect(WordQuery(String(repeating: " ", count: WordQuery.mostCharacters) + "herons") == nil)
    }
}
