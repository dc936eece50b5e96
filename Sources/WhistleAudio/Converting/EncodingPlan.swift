import CSndfile
import WhistleSystem

/// How one recording will be written in one format.
struct EncodingPlan {
    let layout: StreamLayout
    /// libsndfile's code for the container and the encoding.
    let code: Int
    /// The size of an integer sample; nil for the lossy formats, which take floats.
    let bits: Int?

    /// `sf_format_check` approves rates and channel counts that then fail to open, so they are settled here.
    init(_ format: AudioFormat, sampleRate: Int?, channels: Int?, source: AudioMeasurement) throws {
        layout = StreamLayout(
            sampleRate: try EncodingPlan.rate(for: format, asked: sampleRate, source: source.layout.sampleRate),
            channels: try EncodingPlan.channels(for: format, asked: channels, source: source.layout.channels))
        let depth: Int = source.isHighResolution ? 24 : 16
        let integers: Int = source.isHighResolution ? SF_FORMAT_PCM_24 : SF_FORMAT_PCM_16
        let bytes: Double = source.seconds * Double(layout.sampleRate * layout.channels * depth / 8)
        let outgrowsHeader: Bool = bytes > Double(UInt32.max) - 1e6
        switch format {
        case .wav:
            code = (outgrowsHeader ? SF_FORMAT_RF64 : SF_FORMAT_WAV) | integers
            bits = depth
        case .aiff where outgrowsHeader:
            throw Problem(.limitExceeded, "An AIFF file cannot hold more than 4 GB.", hint: "Choose FLAC or WAV.")
        case .aiff:
            code = SF_FORMAT_AIFF | integers
            bits = depth
        case .flac:
            code = SF_FORMAT_FLAC | integers
            bits = depth
        case .ogg:
            code = SF_FORMAT_OGG | SF_FORMAT_VORBIS
            bits = nil
        case .opus:
            code = SF_FORMAT_OGG | SF_FORMAT_OPUS
            bits = nil
        case .mp3:
            code = sndfileMPEG | sndfileLayerIII
            bits = nil
        default: throw AudioFormat.unknown(format.rawValue)
        }
    }

    /// Mono 16-bit WAV.
    init(wavAt sampleRate: Int) {
        layout = StreamLayout(sampleRate: sampleRate, channels: 1)
        code = SF_FORMAT_WAV | SF_FORMAT_PCM_16
        bits = 16
    }

    private static let fixedRates: [AudioFormat: [Int]] = [
        .opus: [8000, 12000, 16000, 24000, 48000],
        .mp3: [8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000],
    ]

    private static func rate(for format: AudioFormat, asked: Int?, source: Int) throws -> Int {
        let choices: String
        if let rates: [Int] = fixedRates[format] {
            guard let asked else { return rates.first { $0 >= source } ?? 48000 }
            if rates.contains(asked) { return asked }
            choices = Spelling.list(rates.map(String.init))
        } else {
            let range: ClosedRange<Int> = format == .ogg ? 8000...192_000 : 4000...384_000
            guard let asked else { return min(max(source, range.lowerBound), range.upperBound) }
            if range.contains(asked) { return asked }
            choices = "a rate from \(range.lowerBound) to \(range.upperBound)"
        }
        throw Problem(
            .invalidInput, "Whistle cannot write \(format.rawValue.uppercased()) at \(asked ?? source) Hz.",
            hint: "Choose \(choices).")
    }

    private static func channels(for format: AudioFormat, asked: Int?, source: Int) throws -> Int {
        let most: Int = format == .mp3 ? 2 : 8
        guard let asked else { return source <= most ? source : 2 }
        guard asked == 1 || asked == 2 || (asked == source && asked <= most) else {
            throw Problem(
                .invalidInput, "Whistle cannot write this as \(format.rawValue.uppercased()) with \(asked) channels.",
                hint: "Choose 1 or 2.")
        }
        return asked
    }
}
