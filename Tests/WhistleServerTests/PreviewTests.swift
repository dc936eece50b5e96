import TestSupport
import Testing
import WhistleClient
import WhistleHTTP

/// Who may hear a record, and who may have its peaks and words.
@Suite(.bounded)
struct PreviewTests {
    let hosted: Hosted
    let record: LocalPath
    let tune: Tune

    init() async throws {
        hosted = try await Hosted()
        var singer = Performer.singer
        singer.sloppiness = 0.3
        let sound = singer.record(inventedSong(1, notes: 16)).followed(by: .inventedRecord(1))
        record = try hosted.scratch.write("music/Band - Harbour Song (Live).wav", sound.wav)
        try hosted.scratch.write(
            "music/Band - Harbour Song (Live).lrc",
            text: "[00:05]Lanterns over the frozen harbour\n[00:09]Unsought verse\n")
        var added: [Tune] = []
        try await hosted.client("ada").addTunes(in: [record.parent], to: "records") { added += $0.added.map(\.tune) }
        tune = added[0]
    }

    /// The place in the record at which the audio starts; nil if it is not the record.
    func place(of target: String, as name: String) async throws -> Double? {
        let reply = try await hosted.call("GET", target, as: name)
        try #require(reply.status == 200, "\(reply.text)")
        let file = RecordingFile(try hosted.scratch.write("heard.mp3", reply.body))
        #expect(try await file.inspect().audio.seconds < 20.2)
        let best = try await hosted.library.perform(Identify(listeningTo: file, book: "records")).matches.first
        return best?.foundBy?.first == .excerpt && best?.confident == true ? best?.offsetSeconds.rounded() : nil
    }

    func closeSite() async throws {
        var closing = ChangeSitePolicy()
        closing.access = .members
        try await hosted.library.perform(closing)
    }

    @Test func onlyAdministratorsAndTheMembersOfAClosedSiteHearTheRecord() async throws {
        let target = "tunes/\(tune.id)/audio?from=6"
        try await hosted.library.perform(SetRole(of: "cy", to: .moderator))
        #expect(try await place(of: target, as: "ada") == 6)
        for name in ["bo", "cy", ""] {
            #expect(try await place(of: target, as: name) == nil)
            #expect(try await hosted.client(name).perform(GetTune(tune.id)).tune.preview == .notes)
        }
        try await closeSite()
        #expect(try await place(of: target, as: "bo") == 6)
        #expect(try await hosted.client("bo").preview(of: tune.id, from: 6).status().size > 10_000)
        #expect(try await hosted.call("GET", target).status == 401)
        try await hosted.library.perform(Ban("bo"))
        #expect(try await hosted.call("GET", target, as: "bo").status == 403)
    }

    @Test func aPathFromAClientPlaysNothingButTheRecordThatWasLearnt() async throws {
        let secret = try hosted.scratch.write("private/\(record.name)", record.read().dropLast(2) + [1, 2])
        let ada = try hosted.client("ada")
        var planted = NewTune(title: "Planted", source: "", notes: try await ada.perform(GetTune(tune.id)).notes)
        planted.recordPath = secret.description
        planted.recordFingerprint = "anything"
        let id = try await ada.perform(AddTunes([planted], to: "other"))[0].tune.id
        #expect(try await place(of: "tunes/\(id)/audio", as: "ada") == nil)
        #expect(
            try await hosted.call("GET", "tunes/\(id)/audio?path=\(secret.description.percentEncoded)", as: "ada")
                .status == 400)
        try secret.move(to: record)
        #expect(try await place(of: "tunes/\(tune.id)/audio", as: "ada") == nil)
        try record.remove()
        #expect(try await place(of: "tunes/\(tune.id)/audio", as: "ada") == nil)
    }

    @Test func aPersonsGuessPlaysTheSongThatTheLibraryKnowsByThatName() async throws {
        let whistle = try await hosted.post(0, .init(visibility: .private))
        func guess(_ title: String, by artist: String? = nil) async throws -> String {
            "suggestions/\(try await hosted.library.perform(AddSuggestion(to: whistle.id, title: title, artist: artist)).id)/audio"
        }
        let known = try await guess("harbour song")
        #expect(try await place(of: known, as: "ada") != nil)
        #expect(try await hosted.call("GET", known, as: "bo").status == 404)
        #expect(try await hosted.call("GET", guess("Harbour Song (Live)", by: "Another Band"), as: "ada").status == 404)
        #expect(try await hosted.call("GET", guess("Harbour"), as: "ada").status == 404)
        #expect(try await place(of: guess("Ode to Joy", by: "Beethoven"), as: "ada") == nil)
    }

    @Test func anyoneCanSearchAndOnlyAnAdministratorGetsPeaksAndNobodyTheWords() async throws {
        let snippet = try Clip.decoded(record, rate: 10_000).part(from: 15, seconds: 4).wav
        let found = try await hosted.call("POST", "identify/recording?words=lanterns+over+the+frozen", body: snippet)
        let best = try JSON.decode(Identify.Response.self, from: found.text).matches[0]
        #expect(best.foundBy?.first == .excerpt && best.line?.start == 5 && best.preview == .notes)
        for name in ["ada", "bo", ""] {
            for target in ["tunes/\(tune.id)", "tunes?book=records", "tunebooks/records/tunes", "/tunes?book=records"] {
                let text = try await hosted.call("GET", target, as: name).text
                #expect(!text.includes("Unsought") && !text.includes("Lanterns"))
                #expect(text.includes("\"peaks\"") == (name == "ada" && target.hasPrefix("tunebooks")))
            }
        }
        let refused = try await hosted.call("POST", "identify", body: Array(#"{"peaks": "AQ=="}"#.utf8))
        #expect(refused.status == 400 && refused.text.includes("The peaks are cut short"))
    }
}
