import WhistleKit

/// Players, play buttons and the pictures of a sound.
extension HTML {
    static func playButton(_ address: String, label: String = "Play", attributes: HTML? = nil) -> HTML {
        scriptButton("", style: "play js-only", role: "data-clip=\"\(address)\" aria-label=\"\(label)\" \(attributes)")
    }

    /// A play button, or without scripts the browser's own player.
    static func listen(to id: Whistle.ID, label: String) -> HTML {
        let address: String = "\(Route.prefix)/whistles/\(id)/audio"
        return
            "<span role=\"group\" aria-label=\"Listen to \(label)\">\(playButton(address))\(plainPlayer(address))</span>"
    }

    /// The browser's own controls, which the script replaces with the picture's. `id` is how it remembers having played it.
    static func player(_ address: String, id: String, seconds: Double, waveform: Waveform, pitch: String = "") -> HTML {
        let bars: String = waveform.bars(count: 80)
        return """
            <div class="player" data-player="\(id)" data-seconds="\(seconds)" role="group" aria-label="The recording">
            <div class="stage">
            \(HTML.waveform(bars))\(HTML.waveform(bars, style: "played"))\(drawing(pitch, line: "pitch"))
            <input class="js-only" type="range" min="0" max="\(seconds)" step="any" value="0" aria-label="Position">
            </div>
            <div class="transport js-only">
            <button type="button" class="play" data-play aria-label="Play"></button>
            <span class="clock"><span data-clock>0:00</span> / \(TimeSpan.clock(seconds))</span>
            <button type="button" class="small" data-loop aria-pressed="false">\(Icon.loop.html)Loop</button>
            <button type="button" class="small" data-slow aria-pressed="false">Slow</button>
            </div>
            \(plainPlayer(address))\(alert())
            </div>
            """
    }

    /// A waveform with a handle at each end.
    static func trimmer(bars: String) -> HTML {
        """
        <div class="stage">\(waveform(bars))\(waveform(bars, style: "kept"))
        <input type="range" class="trim" data-start min="0" step="0.1" aria-label="Start">
        <input type="range" class="trim" data-end min="0" step="0.1" aria-label="End"></div>
        <p class="hint">Drag the handles to trim it.</p>
        """
    }

    /// Plays the part that a trimmer keeps.
    static func trimmerControls(_ more: HTML = "") -> HTML {
        let play: HTML = scriptButton("", style: "play", role: "data-listen aria-label=\"Play\"")
        return element("div", style: "transport", [play, "<span class=\"clock\" data-length></span>", more])
    }

    /// The one large button, with its meter and timer.
    static func recorder(label: String) -> HTML {
        """
        <div class="booth js-only" data-booth>
        <button type="button" class="record">\(Icon.microphone.html)<span data-label>\(label)</span></button>
        <div class="gauges">
        <meter min="0" max="1" value="0" aria-label="Microphone level"></meter><span class="clock" role="timer">0:00</span>
        </div>
        \(alert())
        </div>
        """
    }

    static func waveform(_ bars: String, style: String = "") -> HTML { drawing(bars, line: "bars", style: style) }

    private static func drawing(_ path: String, line: String, style: String = "") -> HTML {
        let frame: HTML = "viewBox=\"0 0 1000 100\" preserveAspectRatio=\"none\" aria-hidden=\"true\""
        return element("svg", style: style, attributes: frame, "<path class=\"\(line)\" d=\"\(path)\"/>")
    }

    private static func plainPlayer(_ address: String) -> HTML {
        "<audio class=\"no-js\" controls preload=\"none\" src=\"\(address)\"></audio>"
    }
}

extension PageContext {
    func player(_ whistle: Whistle) throws -> HTML {
        guard let audio: Audio = whistle.audio else {
            return .note(
                """
                Its sound and its details were encrypted before they came here, so this site cannot play it.
                With its passphrase, <code>whistle play \(whistle.id)</code> can.
                """)
        }
        return try .player(
            whistle.audioPath, id: whistle.id.rawValue, seconds: audio.seconds,
            waveform: ask(GetWaveform(of: whistle.id)),
            pitch: ask(GetMelody(of: whistle.id)).line)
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
