import TestSupport
import Testing
import WhistleSystem

@testable import WhistleAudio

@Suite(.bounded)
struct BatchTests {
    let scratch: Scratch

    init() throws { scratch = try Scratch() }

    func files(_ contents: [[UInt8]]) throws -> [File] {
        try contents.enumerated().map { try File(scratch.write("\($0)", $1)) }
    }

    func measured(_ file: File, ahead: DecodedAhead? = nil) throws -> String {
        do { return try JSON.text(AudioDecoder(file, ahead: ahead).measure()) } catch let problem as Problem {
            return problem.description
        }
    }

    @Test func filesThatShareARunKeepTheirOwnSoundAndTags() throws {
        let files = try files(
            ["-f ipod", "-f webm -c:a libopus", "-f adts", "-f asf -c:a wmav2", "-f wav", "-f ipod -ac 2"].enumerated()
                .map { number, options in
                    try Clip.tone(500 + 100 * Double(number), seconds: 1 + Double(number) / 4, rate: 16000).encoded(
                        options, ["-metadata", "title=Take \(number)\nInput #1, x"])
                })
        let decoded = FFmpegBatch.decode(files, Cancellation())
        #expect(decoded.map { $0 != nil } == [true, true, true, true, false, true])
        for (file, ahead) in zip(files, decoded) { #expect(try measured(file, ahead: ahead) == measured(file)) }
    }

    @Test(arguments: [0, 1, 2])
    func aBadFileIsJudgedAsIfAloneAndSpoilsFewOthers(flaw: Int) throws {
        let sound = try Clip.tone(seconds: 4, rate: 16000).encoded("-f ipod -movflags faststart")
        let bad = try [
            { Array(sound.prefix(sound.count / 2)) }, { Array(sound.prefix(60)) },
            // Silence is a tiny file that grows far beyond its room.
            { try Clip.tone(seconds: 20, rate: 48000, peak: 0).encoded("-f ipod -ac 2") },
        ][flaw]()
        let files = try files([bad] + Array(repeating: sound, count: 7))
        let decoded = FFmpegBatch.decode(files, Cancellation())
        #expect(decoded[0] == nil && decoded.dropFirst(2).allSatisfy { $0 != nil })
        #expect(try measured(files[7], ahead: decoded[7]) == measured(files[7]))
    }
}
