import Glibc
import TestSupport
import Testing
import WhistleKit

@Suite(.bounded)
struct SoundTests {
    var sandbox: Sandbox
    let microphone = Clip.tone(seconds: 3, rate: 48000)

    init() throws { sandbox = try Sandbox() }

    /// The real aplay and arecord, on an ALSA device that reads and writes files.
    mutating func plugInDevice() throws {
        try sandbox.allowOnly("aplay", "arecord")
        let input = try sandbox.scratch.write("microphone.raw", Array(microphone.wav.dropFirst(44)))
        let device =
            "pcm.default { type file; slave.pcm { type null }; file \"\(sandbox.scratch["speaker.raw"])\"; infile \"\(input)\" }"
        sandbox.variables["ALSA_CONFIG_PATH"] = try sandbox.scratch.write("alsa.conf", text: device).description
    }

    func takes() throws -> [LocalPath] { try sandbox.scratch[".local/state/whistle/takes"].files() }

    @Test mutating func playShowsTheGuessesAndSendsEverySample() async throws {
        let id = try await sandbox.post(0, "--comment", "From an advert")
        try await sandbox.run("suggest", id, "Greensleeves")
        try plugInDevice()
        let output = try await sandbox.run("play", id)
        #expect(output.text.includes("From an advert") && output.text.includes("Greensleeves") && output.errors.isEmpty)
        #expect(try sandbox.scratch["speaker.raw"].read().starts(with: Clip.numbered(0).wav.dropFirst(44)))
    }

    @Test(arguments: [true, false])
    mutating func withNothingToPlayOnItGivesThePathAndSucceeds(hasPlayer: Bool) async throws {
        let id = try await sandbox.post()
        try hasPlayer ? sandbox.allowOnly("aplay") : sandbox.allowOnly()
        sandbox.variables["ALSA_CONFIG_PATH"] = try sandbox.scratch.write("alsa.conf", []).description
        try await sandbox.run("config", "set", "cache.limit", "1KB")
        let output = try await sandbox.run("play", id)
        #expect(output.status == 0 && output.errors.includes(hasPlayer ? "No sound device" : "No player"))
        let path = try #require(output.text.split(separator: " ").last).trimmed
        #expect(try LocalPath(path).read() == Clip.numbered(0).wav)
    }

    @Test mutating func aTakeIsPostedAsItWasHeard() async throws {
        try plugInDevice()
        let whistle = try await sandbox.records(Whistle.self, ["record", "--seconds", "1", "--genre", "folk"])[0]
        let stored = try await sandbox.run("download", "\(whistle.id)", "-o", "-").bytes
        #expect(whistle.genre == "Folk" && whistle.audio?.seconds == 1)
        #expect(try stored.dropFirst(44) == microphone.wav[44..<96044] && takes().isEmpty)
    }

    @Test mutating func aTakeWhosePostFailedIsKept() async throws {
        try plugInDevice()
        try await sandbox.run("config", "set", "limits.file-size", "1KB")
        let output = try await sandbox.run(
            "record", "--seconds", "1", "--visibility", "private", "--title", "It's $HOME", "--as", "ada")
        #expect(try output.status == 1 && takes().count == 1)

        let advice = try #require(output.errors.split(separator: "Post it with: ").last)
        #expect(try await sandbox.shell("whistle config unset limits.file-size && \(advice)").status == 0)
        let posted = try await sandbox.whistles()[0]
        #expect(posted.visibility == .private && posted.title == "It's $HOME")
    }

    @Test mutating func aFailedRetakeKeepsTheEarlierTake() async throws {
        try plugInDevice()
        let terminal = try Terminal(sandbox, "record", "--seconds", "1")
        try await terminal.on("iscard?", type: "")
        try sandbox.scratch.write("alsa.conf", [])
        try await terminal.on("", type: "r\n")
        try await terminal.on("No microphone", type: "p\n")
        #expect(try await terminal.finish().succeeded)
        #expect(try await sandbox.whistles().map(\.audio?.seconds) == [1])
    }

    @Test(arguments: [("p\n", 1, 0), ("d\n", 0, 0), ("\u{3}", 0, 1)])
    mutating func onATerminalYouCanListenAndRetakeFirst(last: String, posted: Int, kept: Int) async throws {
        try plugInDevice()
        let terminal = try Terminal(sandbox, "record", "--seconds", "1")
        for keys in ["l\n", "r\n", last] { try await terminal.on("iscard?", type: keys) }
        #expect(try await terminal.finish().succeeded == (kept == 0))
        #expect(try await (sandbox.whistles().count, takes().count) == (posted, kept))
    }

    /// Learns a synthetic record, and returns its tune's ID.
    func learnRecord() async throws -> String {
        try sandbox.scratch.write("Known Song.wav", Clip.inventedRecord(1, seconds: 20).wav)
        return try await sandbox.records(Tune.self, ["tunes", "add", "Known Song.wav"])[0].id.rawValue
    }

    /// Where in that record the sound that was played begins.
    func placeOfWhatWasPlayed() async throws -> Double {
        let played = try sandbox.scratch["speaker.raw"].read().prefix(4 * 88_200)
        try sandbox.scratch.write(
            "played.wav",
            Clip(
                channels: [played.withUnsafeBytes { $0.bindMemory(to: Int16.self).map { Float($0) / 32768 } }],
                rate: 44_100
            ).wav)
        let best = try await sandbox.records(Identify.Response.self, ["identify", "played.wav"])[0].matches[0]
        return best.foundBy?.first == .excerpt ? best.offsetSeconds.rounded() : -1
    }

    @Test mutating func withNothingToGoOnIdentifyListensAndKeepsNothing() async throws {
        _ = try await learnRecord()
        try plugInDevice()
        let heard = Clip.inventedRecord(1).part(from: 5, seconds: 13).played(at: 10 / 48)
        try sandbox.scratch.write("microphone.raw", Array(heard.wav.dropFirst(44)))
        let output = try await sandbox.run("identify")
        #expect(try output.text.hasPrefix("It is Known Song") && output.text.includes("excerpt") && takes().isEmpty)
    }

    @Test mutating func identifyReadsPartOfAPipeAndPlaysTheRecordFromThere() async throws {
        _ = try await learnRecord()
        try plugInDevice()
        let clip = Clip.inventedRecord(2, seconds: 10).followed(by: Clip.inventedRecord(1).part(from: 5, seconds: 8))
        try sandbox.scratch.write("clip.wav", clip.wav)
        try await sandbox.shell("whistle identify - --from 12 --to 16 --play < <(/bin/cat clip.wav)")
        #expect(try await placeOfWhatWasPlayed() == 7)
        #expect(try await !sandbox.run("identify", "clip.wav", "--to", "9").text.includes("It is Known Song"))
    }

    @Test mutating func playTakesATuneAGuessOrAWhistleAndAStart() async throws {
        let tune = try await learnRecord()
        let whistle = try await sandbox.records(Whistle.self, ["upload", "Known Song.wav", "--no-identify"])[0].id
            .rawValue
        let guess = try await sandbox.records(Suggestion.self, ["suggest", whistle, "known song", "--as", "bo"])[0].id
            .rawValue
        try plugInDevice()
        for (id, start) in [(tune, 3), (String(tune.prefix(8)), 5), (guess, 8), (whistle, 11)] {
            #expect(try await sandbox.run("play", id, "--from", "\(start)").status == 0)
            #expect(try await placeOfWhatWasPlayed() == Double(start))
        }
        #expect(try await sandbox.run("play", "zzzzzzzzzzzz").errors.includes("There is no whistle"))
    }

    @Test mutating func withNoRecorderItNamesThePackages() async throws {
        try sandbox.allowOnly()
        let output = try await sandbox.run("record", "--seconds", "1")
        #expect(output.status == 1 && output.errors.includes("alsa-utils"))
    }

    @Test mutating func theGameSkipsVotesAndSuggests() async throws {
        var ids: [String] = []
        for number in 0..<4 { ids.append(try await sandbox.post(number)) }
        try await sandbox.run("suggest", ids[2], "Earlier", "--as", "cy")
        try await sandbox.run("suggest", ids[0], "Answered already", "--as", "bo")
        try plugInDevice()
        let terminal = try Terminal(sandbox, "guess", "--as", "bo")
        for keys in ["/r\n", "\n", "/9\n", "/1\n", "Thunderstruck / AC/DC\n"] {
            try await terminal.on("Which song?", type: keys)
        }
        #expect(try await terminal.finish().text.includes("You answered 2 of 3 whistles."))
        #expect(try await sandbox.records(Suggestion.self, ["suggestions", ids[2]]).map(\.votes) == [2])
        #expect(try await sandbox.records(Suggestion.self, ["suggestions", ids[1]]).map(\.artist) == ["AC/DC"])
    }

    @Test mutating func theGameUndoesAndFollowsAndTheAskerTidiesUp() async throws {
        let ids = try await [sandbox.post(0), sandbox.post(1)]
        try plugInDevice()
        let terminal = try Terminal(sandbox, "guess", "--oldest", "--as", "bo")
        for keys in ["Slip\n", "/u\n", "Leddit Bee\n", "/f\n"] { try await terminal.on("Which song?", type: keys) }
        #expect(try await terminal.finish().text.includes("You answered 1 of 2 whistles."))
        for id in ids { try await sandbox.run("suggest", id, "Let It Be", "--as", "cy") }
        #expect(try await sandbox.records(Notice.self, ["inbox", "--as", "bo"]).count == 2)

        let guesses = try await sandbox.records(Suggestion.self, ["suggestions", ids[0]])
        try #require(guesses.map(\.title) == ["Leddit Bee", "Let It Be"])
        try await sandbox.run("merge", "\(guesses[0].id)", "\(guesses[1].id)", "--as", "ada")
        try await sandbox.run("accept", "\(guesses[1].id)", "--as", "ada")
        try await sandbox.run("correct", ids[0], "--artist", "The Beatles", "--as", "ada")
        #expect(try await sandbox.run("hear", "\(guesses[1].id)").text.includes("Let%20It%20Be%20The%20Beatles"))
        #expect(try await sandbox.run("guesses", "--as", "bo").text.includes("✓ the answer"))
        #expect(try await sandbox.run("leaders").text.includes("bo"))
    }

    @Test(.enabled(if: ChildProcess.find("pulseaudio") != nil))
    mutating func enterStopsATakeFromPulseAudio() async throws {
        let socket = sandbox.scratch["pulse.socket"]
        let modules = [
            "module-sine-source frequency=1000 rate=48000",
            "module-native-protocol-unix auth-anonymous=1 socket=\(socket)",
        ]
        sandbox.variables["PULSE_RUNTIME_PATH"] = "\(sandbox.scratch["runtime"])"
        let server = try sandbox.start(
            ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no"] + modules.map { "--load=" + $0 },
            files: [:])
        defer { server.stop() }
        while try !socket.exists(), server.isRunning { try await Task.sleep(for: .milliseconds(20)) }
        try sandbox.allowOnly("parecord")
        sandbox.variables["PULSE_SERVER"] = "unix:\(socket)"

        let terminal = try Terminal(sandbox, "record", "--seconds", "100", "--as", "ada")
        try await terminal.on("Press Enter", type: "")
        while try takes().first?.status()?.size ?? .max < 96_000 { try await Task.sleep(for: .milliseconds(20)) }
        try await terminal.on("", type: "\n")
        try await terminal.on("iscard?", type: "\n")
        #expect(try await terminal.finish().succeeded)
        try await sandbox.run("download", "\(sandbox.whistles()[0].id)", "-o", "heard.flac")
        #expect(try Clip.decoded(sandbox.scratch["heard.flac"], rate: 8000).purity(at: 1000) > 0.9)
    }
}
