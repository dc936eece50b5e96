import WhistleKit

extension Whistle {
    var path: String { "/w/\(id)" }
    var audioPath: String { "\(Route.prefix)/whistles/\(id)/audio" }

    /// Whether it is kept, and not asked.
    var isMemo: Bool { visibility == .private }

    /// What anyone may call it.
    var publicName: String {
        if let title { return title }
        if isMemo { return "An untitled memo" }
        return genre == "Unknown" ? "What is this tune?" : "What is this \(genre) tune?"
    }

    /// Only its owner is shown the file's name.
    var displayName: String { sealed ? "Sealed whistle" : title ?? origin?.fileName ?? publicName }

    /// The browser's own controls, which the script replaces with the picture's.
    func player(_ waveform: Waveform, _ melody: HeardMelody) -> HTML {
        guard let audio else {
            return """
                <p class="note">Its sound and its details were encrypted before they came here, so this site cannot play it. \
                With its passphrase, <code>whistle play \(id)</code> can.</p>
                """
        }
        let picture: HTML = "<path class=\"bars\" d=\"\(waveform.bars(count: 80))\"/>"
        return """
            <div class="player" data-player="\(id)" data-seconds="\(audio.seconds)" role="group" aria-label="The recording">
            <div class="stage">
            <svg viewBox="0 0 1000 100" preserveAspectRatio="none" aria-hidden="true">\(picture)</svg>
            <svg class="played" viewBox="0 0 1000 100" preserveAspectRatio="none" aria-hidden="true">\(picture)</svg>
            <svg viewBox="0 0 1000 100" preserveAspectRatio="none" aria-hidden="true"><path class="pitch" d="\(melody.line)"/></svg>
            <input class="js-only" type="range" min="0" max="\(audio.seconds)" step="any" value="0" aria-label="Position">
            </div>
            <div class="transport js-only">
            <button type="button" class="play" data-play aria-label="Play"></button>
            <span class="clock"><span data-clock>0:00</span> / \(TimeSpan.clock(audio.seconds))</span>
            <button type="button" class="small" data-loop aria-pressed="false">\(Icon.loop.html)Loop</button>
            <button type="button" class="small" data-slow aria-pressed="false">Slow</button>
            </div>
            <audio class="no-js" controls preload="none" src="\(audioPath)"></audio>
            <p class="alert" role="alert"></p>
            </div>
            """
    }
}

extension Fragment {
    /// A waveform with a handle at each end.
    static func trimmer(bars: String) -> HTML {
        """
        <div class="stage"><svg viewBox="0 0 1000 100" preserveAspectRatio="none" aria-hidden="true"><path class="bars" d="\(bars)"/></svg>
        <svg class="kept" viewBox="0 0 1000 100" preserveAspectRatio="none" aria-hidden="true"><path class="bars" d="\(bars)"/></svg>
        <input type="range" class="trim" data-start min="0" step="0.1" aria-label="Start">
        <input type="range" class="trim" data-end min="0" step="0.1" aria-label="End"></div>
        <p class="hint">Drag the handles to trim it.</p>
        """
    }
}

extension Waveform {
    /// An SVG path of upright strokes, across 1000 units and centred in 100.
    func bars(count: Int) -> String {
        let count: Int = min(count, levels.count)
        return (0..<count).map { bar in
            let covered: ArraySlice<UInt8> = levels[bar * levels.count / count..<(bar + 1) * levels.count / count]
            let half: Int = max(1, covered.reduce(0) { $0 + Int($1) } * 44 / covered.count / 255)
            return "M\((2 * bar + 1) * 500 / count) \(50 - half)v\(2 * half)"
        }.joined()
    }
}

extension HeardMelody {
    /// An SVG path of the pitch, broken wherever there is none. A narrow tune is not stretched to fill the height.
    fileprivate var line: String {
        guard let low: Float = notes.map(\.pitch).min(), let high: Float = notes.map(\.pitch).max() else { return "" }
        let middle: Float = (low + high) / 2
        let span: Float = max(8, high - low) + 2
        var path: String = ""
        var isDrawing: Bool = false
        for index in stride(from: 0, to: pitches.count, by: pitches.count / 500 + 1) {
            guard let pitch: Float = pitches[index], abs(pitch - middle) <= span / 2 else {
                isDrawing = false
                continue
            }
            path += "\(isDrawing ? "L" : "M")\(index * 1000 / pitches.count) \(Int(50 - (pitch - middle) / span * 84))"
            isDrawing = true
        }
        return path
    }
}
