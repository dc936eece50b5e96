import FoundationEssentials
import Glibc
import WhistleClient

extension Option {
    fileprivate static let seconds: Option = Option(
        "seconds", value: "N", "Stop after this long. Needed when there is no terminal.")
}

extension Command {
    static let record: Command = Command(
        name: "record", summary: "Whistle into the microphone, and post it.",
        details: """
            It records through pw-record, parecord or arecord until you press Enter. Then you can listen, retake or post. \
            With no terminal it records for --seconds and posts at once. If posting fails, the take is kept.
            """,
        options: [.seconds] + Option.details + [.noIdentify],
        examples: ["record --genre folk", "record --seconds 10 --visibility private"]
    ) { session in
        let booth = try await TakeRecorder(session)
        do {
            try await Interruption.cancelling(booth.run)
        } catch {
            let problem = Problem(error)
            guard try booth.take.exists() else { throw problem }
            let isUsable: Bool = ![.silent, .tooShort, .emptyFile].contains(problem.code)
            let kept: Advice =
                isUsable
                ? Advice(text: "The take is kept. Post it with: \(booth.uploadCommand)", command: booth.uploadCommand)
                : "The take is kept at \(booth.take)"
            throw Problem(
                problem.code, problem.message, advice: problem.code == .cancelled ? kept : "\(problem.advice) \(kept)")
        }
    }
}

/// Recording, reviewing and posting one take.
private struct TakeRecorder: Sendable {
    let take: LocalPath
    private let session: Session
    private let details: WhistleChanges
    private let recorder: Recorder
    private var console: Console { session.console }

    init(_ session: Session) async throws {
        self.session = session
        details = try session.input.details()
        let seconds: Double? = try session.input.value(.seconds, expected: "a length, such as 10 or 2min") {
            TimeSpan.parse($0).flatMap { $0 > 0 ? $0 : nil }
        }
        let keyboard: Keyboard = try Keyboard.standardInput()
        let isAttended: Bool = keyboard.isTerminal && !session.console.printsJSON
        guard isAttended || seconds != nil else {
            throw Problem(.usage, "There is no terminal to say when to stop.", hint: "Add --seconds N.")
        }
        let stamp: String = Date().localText.split { !$0.isNumber }.joined(separator: "-")
        take = UserFolders.state / "takes" / "take-\(stamp)-\(getpid()).wav"
        // Stopping takes a moment, which must not carry the take over the limit.
        let longest: Double = max(
            1, try await session.limits(of: session.library(ifMissing: .treatAsEmpty)).maximumSeconds - 1)
        recorder = Recorder(
            mostSeconds: min(seconds ?? longest, longest), keyboard: isAttended ? keyboard : nil,
            console: session.console)
    }

    /// The command that posts the take as this one would have: to the same library, and no more publicly.
    var uploadCommand: String {
        session.suggested("upload \(take.description.quotedForShell)", keeping: Option.details)
    }

    @Sendable func run() async throws {
        // A mistyped genre or library, or a missing login, should show before anyone has whistled.
        let target: any WhistleService = try await session.library(ifMissing: .treatAsEmpty)
        _ = try await session.unlessAway {
            try await target.perform(ListWhistles(genre: details.genre?.nonEmpty, limit: 1))
            if let channel: String = details.channel?.nonEmpty {
                try await target.perform(ListMembers(of: channel, limit: 1))
            }
            if target is RemoteLibrary { try await target.perform(WhoAmI()) }
        }
        let visibility: Visibility = details.visibility ?? .public
        let audience: String =
            details.channel?.nonEmpty.map { "in the channel \($0)" } ?? "\(visibility): \(visibility.audience)"
        let remedy: String =
            details.visibility == nil && details.channel == nil
            ? " To keep it to yourself, add --visibility private." : ""
        console.explain("The take will go to \(try session.placeName()), and be \(audience).\(remedy)")
        try take.parent.createFolder()
        try await offload { try recorder.record(to: take, $0) }
        if let keyboard: Keyboard = recorder.keyboard, try await !review(with: keyboard) {
            try take.remove()
            return console.note("Nothing was posted.")
        }
        let library: any WhistleService = try await session.library(ifMissing: .create)
        var upload = Upload(take, details: details)
        upload.identifies = !session.input.has(.noIdentify)
        try await session.post(upload, to: library, inFull: true, onceSafe: take.remove)
    }

    /// Returns whether to post.
    private func review(with keyboard: Keyboard) async throws -> Bool {
        try await showTake()
        while true {
            let question: Text =
                "[\("P", .bold)]ost, [\("l", .bold)]isten, [\("r", .bold)]etake or [\("d", .bold)]iscard?"
            guard let reply: String = try await keyboard.ask(question, on: console) else {
                throw Problem(.cancelled, "Nothing was posted.", hint: "")
            }
            switch reply.lowercased() {
            case "", "p", "post": return true
            case "d", "discard": return false
            case "l", "listen": try await Player(session.settings()).play(take, explainingOn: console)
            case "r", "retake": try await retake()
            default: continue
            }
        }
    }

    /// The earlier take stays until there is a new one to replace it.
    private func retake() async throws {
        let next: LocalPath = take.parent / "\(take.stem)-again.wav"
        do {
            try await offload { try recorder.record(to: next, $0) }
        } catch let problem as Problem where problem.code != .cancelled {
            return console.report(problem)
        }
        try next.move(to: take)
        try await showTake()
    }

    private func showTake() async throws {
        do {
            let details: RecordingFile.Details = try await RecordingFile(take).inspect()
            for line in details.waveform.picture(seconds: details.audio.seconds, width: console.textWidth) {
                console.note(line)
            }
            for warning in details.warnings { console.warn(warning) }
        } catch let problem as Problem where problem.code == .emptyFile {
            console.warn("Nothing was recorded.")
        }
    }
}
