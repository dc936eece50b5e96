import CSndfile
import WhistleSystem

/// Decodes with libsndfile, and knows the ways in which it stops early without saying so.
final class SndfileSource: AudioSource {
    let layout: StreamLayout
    private(set) var hadReadError: Bool = false
    private let sound: SoundFile
    private let file: File
    private let signature: FileSignature
    private let channelOrder: [Int]?
    /// Where opening left the file.
    private let firstSample: Int

    /// Nil when libsndfile does not know the format.
    init?(_ file: File, signature: FileSignature) throws {
        do { sound = try SoundFile(reading: file) } catch is SoundFile.OpenFailure { return nil }
        self.file = file
        self.signature = signature
        layout = StreamLayout(sampleRate: Int(sound.info.samplerate), channels: Int(sound.info.channels))
        channelOrder = sound.oggChannelOrder
        firstSample = try file.position()
    }

    func read(into buffer: UnsafeMutableBufferPointer<Float>) -> Int {
        if hadReadError { return 0 }
        // Floats, since reading a float file as integers gives near silence.
        let frames = Int(sf_readf_float(sound.handle, buffer.baseAddress, Int64(buffer.count / layout.channels)))
        // The next read would clear the error.
        hadReadError = sf_error(sound.handle) != 0
        if let channelOrder {
            for start in stride(from: 0, to: frames * layout.channels, by: layout.channels) {
                let frame: [Float] = Array(buffer[start..<start + layout.channels])
                for (sample, place) in zip(frame, channelOrder) { buffer[start + place] = sample }
            }
        }
        return max(0, frames)
    }

    var report: DecodeReport {
        let fine: [Int] = [
            SF_FORMAT_PCM_24, SF_FORMAT_PCM_32, SF_FORMAT_FLOAT, SF_FORMAT_DOUBLE, SF_FORMAT_ALAC_20, SF_FORMAT_ALAC_24,
            SF_FORMAT_ALAC_32, SF_FORMAT_DWVW_24,
        ]
        return DecodeReport(format: formatName, tags: sound.tags, isHighResolution: fine.contains(sound.encoding))
    }

    /// A VBR MP3 with no length header, joined MP3s and chained Ogg all end early with no error.
    /// So does a WAV whose recorder lost power before it could bring the header up to date.
    func leftAudioUnread() throws -> Bool {
        switch sound.container {
        case sndfileMPEG, SF_FORMAT_OGG: try file.status().size - file.position() > 1024
        case SF_FORMAT_WAV, SF_FORMAT_WAVEX: try samplesFollowTheDataChunk()
        default: false
        }
    }

    /// Whether the header promises an exact number of frames, and that many were read.
    func isWhole(frames: Int) -> Bool { sound.container == SF_FORMAT_FLAC && frames == sound.info.frames }

    /// Whether part of the recording is missing from the file, given how many frames could be decoded.
    func isIncomplete(frames: Int) throws -> Bool {
        switch sound.container {
        case SF_FORMAT_FLAC:
            // A streamed FLAC claims 2^63 - 1 frames.
            return sound.info.frames != .max && frames < sound.info.frames
        case sndfileMPEG:
            // Without a length header the count is a guess from the file's size, cover art included.
            let header: [UInt8] = Array(signature.head.prefix(48))
            let hasLength: Bool = header.offset(of: "Xing") != nil || header.offset(of: "Info") != nil
            return hasLength && sound.info.frames != .max && Int(sound.info.frames) - frames > layout.sampleRate / 10
        case SF_FORMAT_OGG:
            let hasHole: Bool = sound.info.frames != .max && Int(sound.info.frames) - frames > layout.sampleRate / 2
            return try hasHole || !endsWithLastOggPage()
        default:
            return dataChunkIsShort
        }
    }

    private var formatName: String {
        if let container: String = signature.container { return container }
        var format = SF_FORMAT_INFO(format: Int32(sound.container), name: nil, extension: nil)
        sf_command(nil, Int32(SFC_GET_FORMAT_INFO), &format, Int32(MemoryLayout<SF_FORMAT_INFO>.size))
        return sound.container == sndfileMPEG ? "mp3" : format.extension.map { String(cString: $0) } ?? "audio"
    }

    /// libsndfile quietly corrects a length that runs past the file's end, noting "data : 960 (should be 640)".
    private var dataChunkIsShort: Bool {
        sound.log.lines.contains { line in
            guard let (chunk, sizes) = line.splitOnce(at: ":"), ["data", "SSND", "Data Size"].contains(chunk),
                sizes.includes("should be")
            else { return false }
            let numbers: [Int] = sizes.split { !$0.isNumber }.compactMap { Int($0) }
            guard numbers.count == 2 else { return false }
            // A program writing to a pipe cannot know the length, and puts a number near 2^31 or 2^32.
            let isPlaceholder: Bool = (0x7F00_0000...0x8000_0100).contains(numbers[0]) || numbers[0] >= 0xFFFF_0000
            return !isPlaceholder && numbers[0] - numbers[1] > 8
        }
    }

    /// What may rightly follow is padding, a tag, or another chunk with a name and a size.
    private func samplesFollowTheDataChunk() throws -> Bool {
        let widths: [Int: Int] = [
            SF_FORMAT_PCM_U8: 1, SF_FORMAT_PCM_16: 2, SF_FORMAT_PCM_24: 3, SF_FORMAT_PCM_32: 4, SF_FORMAT_FLOAT: 4,
        ]
        guard let width: Int = widths[sound.encoding] else { return false }
        let end: Int = firstSample + Int(sound.info.frames) * width * layout.channels
        let left: Int = try file.status().size - end
        let rest: [UInt8] = Array(try file.bytes(at: end, count: 1024).drop { $0 == 0 })
        guard left > 1024, rest.count >= 8, !["ID3", "TAG", "APETAGEX"].contains(where: { rest.has($0, at: 0) }) else {
            return false
        }
        return !rest[..<4].allSatisfy { (0x20..<0x7F).contains($0) } || rest.littleEndian(at: 4, count: 4) > left
    }

    private func endsWithLastOggPage() throws -> Bool {
        let largestPage: Int = 65_307
        let tail: [UInt8] = try file.bytes(at: max(0, file.status().size - 2 * largestPage), count: 2 * largestPage)
        guard let page: Int = tail.indices.last(where: { tail[$0] == 0x4F && tail.has("OggS\0", at: $0) }),
            page + 27 <= tail.count
        else { return false }
        let segments: ArraySlice<UInt8> = tail.dropFirst(page + 27).prefix(Int(tail[page + 26]))
        let end: Int = page + 27 + Int(tail[page + 26]) + segments.reduce(0) { $0 + Int($1) }
        let endOfStream: UInt8 = 0x04
        return tail[page + 5] & endOfStream != 0 && end <= tail.count
    }
}
