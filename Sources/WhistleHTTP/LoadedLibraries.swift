import CHTTPLibraries
import WhistleSystem

/// The functions of libcurl and libmicrohttpd. The tables never change once they are loaded.
enum Loaded {
    nonisolated(unsafe) private static let curlTable: UnsafePointer<whistle_curl>? = whistle_load_curl()
    nonisolated(unsafe) private static let mhdTable: UnsafePointer<whistle_mhd>? = whistle_load_mhd()

    static func curl() throws -> Curl { try require(curlTable, "Reaching a server", package: "libcurl4") }
    static func mhd() throws -> MHD { try require(mhdTable, "Serving", package: "libmicrohttpd12") }

    private static func require<Table>(_ table: Table?, _ work: String, package: String) throws -> Table {
        guard let table else {
            throw Problem(
                .missingProgram, "\(work) needs \(package), which is not installed.",
                hint: "Install it (sudo apt install \(package)).")
        }
        return table
    }
}

typealias Curl = UnsafePointer<whistle_curl>
typealias MHD = UnsafePointer<whistle_mhd>

/// An object as the context pointer of a C callback. Something else must keep it alive.
func context(for object: AnyObject) -> UnsafeMutableRawPointer { Unmanaged.passUnretained(object).toOpaque() }

func object<Object: AnyObject>(_ type: Object.Type, at context: UnsafeMutableRawPointer?) -> Object? {
    context.map { Unmanaged<Object>.fromOpaque($0).takeUnretainedValue() }
}
