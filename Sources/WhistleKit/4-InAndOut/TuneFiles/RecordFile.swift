/// A file of recorded music, which holds one song or, with a cue sheet, several.
struct RecordFile {
    /// One song, not yet listened to.
    struct Song {
        var tune: NewTune
        /// Nil for the whole file.
        let seconds: Range<Double>?
    }

    let path: LocalPath
    let extraction: NewTune.Extraction
    /// Nil for a file that was sent by itself.
    var folder: MusicFolder?
    /// Those of a file beside it.
    var lyrics: [LyricLine]?

    var cueTracks: [CueSheet.Track]? { folder?.cueTracks[path.lastPart] }

    /// `sound` is nil until the file has been decoded.
    func songs(tags: [String: String], sound: String?) throws -> [Song] {
        let whole = TuneNames(
            tags: tags, fileName: path.decoded(as: folder?.encoding),
            numbering: folder?.numbering ?? TrackNumbering(among: []))
        // A bad sheet in the tags leaves the record whole, and is reported when that is listened to.
        let tracks: [CueSheet.Track] = cueTracks ?? tags["cuesheet"].flatMap { try? CueSheet($0) }?.tracks ?? []
        guard tracks.count > 1 else {
            let isUnnamed: Bool = SongName(tags["title"] ?? "Untitled", by: tags["artist"]).isPlaceholder
            let listed: TuneNames? = tracks.first.flatMap {
                SongName($0.names.title, by: $0.names.artist).isPlaceholder ? nil : $0.names
            }
            var song: Song = try song(
                (isUnnamed ? listed?.completed(by: whole) : nil) ?? whole, sound: sound, seconds: nil)
            song.tune.lyrics = lyrics ?? tags["lyrics"].flatMap(Lyrics.init(text:))?.lines
            return [song]
        }
        let starts: [Double] = tracks.compactMap(\.start)
        return try zip(tracks, zip(starts, starts.dropFirst() + [.infinity])).filter { $1.0 <= Melody.mostSeconds }.map
        { track, times in
            var names: TuneNames = track.names.completed(by: whole)
            names.nameWork(tags["work"])
            return try song(names, sound: sound, seconds: times.0..<max(times.0, times.1))
        }
    }

    /// What keeps a record from being split as its cue sheet says.
    func cueFault(heardAs record: Analysis) -> TuneFault? {
        do {
            let tracks: [CueSheet.Track] =
                try cueTracks ?? record.audio.tags["cuesheet"].map { try CueSheet($0).tracks } ?? []
            let late: Int = tracks.count { $0.start ?? 0 >= record.audio.seconds }
            return late == 0
                ? nil
                : TuneFault(
                    "It ends before \(late) of the tracks in its cue sheet.",
                    remedy: "Check that the sheet is for this record.")
        } catch {
            let reason: String = (error as? TuneFault)?.reason ?? ""
            return TuneFault(
                "The cue sheet in its tags cannot be read. \(reason)", remedy: "It was learnt as one tune.")
        }
    }

    /// With their notes and peaks. A cue sheet's tracks that start after the record's end are left out.
    func tunes(heardAs record: Analysis) throws -> [NewTune] {
        try songs(tags: record.audio.tags, sound: record.audio.sound).filter {
            $0.seconds?.lowerBound ?? 0 < record.audio.seconds
        }.map { song in
            let seconds: Range<Double> = song.seconds ?? 0..<Double.infinity
            let notes: [Note] = record.melody.notes.filter { seconds.contains(Double($0.start)) }.map {
                Note(pitch: $0.pitch, start: max(0, $0.start - Float(seconds.lowerBound)), length: $0.length)
            }
            var tune: NewTune = song.tune
            // Rap, drums or an orchestra may have no melody to follow, and are still known by their peaks.
            tune.notes = notes.count < 3 ? [] : try Melody(checkingInPlace: notes).notes
            tune.peaks = song.seconds == nil ? record.peaks : record.peaks?.part(seconds)
            return tune
        }
    }

    private func song(_ names: TuneNames, sound: String?, seconds: Range<Double>?) throws -> Song {
        func ofThisSong(_ key: String) throws -> String {
            try seconds.map { String(try Digest.of("\(key) \($0)").prefix(32)) } ?? key
        }
        var tune = NewTune(fitting: names, from: path, notes: [])
        tune.extraction = NewTune.Extraction(
            fingerprint: try ofThisSong(extraction.fingerprint), version: extraction.version)
        tune.sound = try sound.map(ofThisSong)
        tune.recordFingerprint = extraction.fingerprint
        tune.recordStart = seconds?.lowerBound
        let lines: [LyricLine] = (lyrics ?? []).compactMap { line in
            guard let seconds, let start: Double = line.start, seconds.contains(start) else { return nil }
            return LyricLine(text: line.text, start: start - seconds.lowerBound)
        }
        tune.lyrics = lines.isEmpty ? nil : lines
        tune.recordPath = folder == nil ? nil : path.description
        return Song(tune: tune, seconds: seconds)
    }
}
