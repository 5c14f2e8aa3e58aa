#include "foreign.h"

#include "failure.h"

#include <regex.h>

#define CONVERT(library)                                                                           \
    "convert it in Python with " library ", as under 'Other formats' in docs/files.md"
#define UNPACK(program) "unpack it, as in '" program " -dc FILE | nearpairs pairs -'"
#define MAGIC(bytes) .magic = {bytes, sizeof(bytes) - 1}

/* Parts of patterns, in which ^ is the start of the file and every line ends in LF. */
#define LINE "[^\n]*\n"
#define ANY_LINE_START "(^|\n)"
#define NUMBER "[ \t]+[-+.0-9eE]+"
#define FIXED "[- 0-9]+\\.[0-9]{3,}"

static const foreign_format FORMATS[] = {
    {"a GROMACS .gro file", CONVERT("MDAnalysis"), "gro",
     .pattern = "^" LINE " *[0-9]+ *\n[ 0-9]{4}[0-9][^.\n]{14}[0-9]" FIXED FIXED FIXED},
    {"a PDB file", CONVERT("MDAnalysis or ASE"), "pdb pqr pdbqt",
     .pattern =
         "^HEADER    |" ANY_LINE_START "(ATOM  |HETATM)[ 0-9]{4}[0-9] [^\n]{18}" FIXED FIXED},
    {"a LAMMPS data file", CONVERT("ASE"), "lmp",
     .pattern = "\n[ \t]*[0-9]+[ \t]+atoms.*[0-9][ \t]+xlo[ \t]+xhi"},
    {"a VASP file, such as a POSCAR", CONVERT("ASE"), "vasp poscar contcar xdatcar",
     .pattern = "^" LINE "[-+.0-9eE \t]+\n([-+.0-9eE \t]+\n){3}([^\n]*[A-Z][^\n]*\n)?[ \t0-9]+\n"
                "[ \t]*([Ss]elective|[Dd]irect|[Cc]artesian)"},
    {"a CIF file", CONVERT("ASE"), "cif mmcif", .pattern = ANY_LINE_START "data_.*\n(loop)?_"},
    {"an MDL molfile", CONVERT("ASE"), "sdf", .pattern = "^(" LINE "){3}[ 0-9]+V[23]000"},
    {"a MOL2 file", CONVERT("MDAnalysis"), "mol2", .pattern = "@<TRIPOS>"},
    {"an ASE trajectory", CONVERT("ASE"), "", MAGIC("- of Ulm")},
    {"a HOOMD .gsd file", CONVERT("MDAnalysis"), "gsd", MAGIC("\xDF\x65\xDF\x65\xDF\x65\xDF\x65")},
    {"a DCD trajectory", CONVERT("MDAnalysis"), "dcd", MAGIC("T\0\0\0CORD")},
    {"a GROMACS .xtc file", CONVERT("MDAnalysis"), "xtc", MAGIC("\0\0\x07\xCB")},
    {"a GROMACS .trr file", CONVERT("MDAnalysis"), "trr", MAGIC("\0\0\x07\xC9")},
    {"a NetCDF file", CONVERT("MDAnalysis"), "ncdf", MAGIC("CDF\x02")},
    {"a PLY file", CONVERT("meshio"), "ply", .pattern = "^ply\n"},
    {"a Wavefront OBJ file", CONVERT("meshio"), "obj",
     .pattern = "^(([#mogsu][^\n]*)?\n)*v" NUMBER NUMBER NUMBER},
    {"an STL file", CONVERT("meshio"), "stl", .pattern = "^solid" LINE "[ \t]*facet"},
    {"an OFF file", CONVERT("meshio"), "", .pattern = "^OFF\n"},
    {"a Gmsh file", CONVERT("meshio"), "msh", .pattern = "^\\$MeshFormat"},
    {"a PCD point cloud", CONVERT("pypcd4"), "pcd",
     .pattern = ANY_LINE_START "FIELDS " LINE "SIZE "},
    {"a LAS point cloud", CONVERT("laspy"), "las laz", MAGIC("LASF")},
    {"an HDF5 file", CONVERT("h5py"), "h5 hdf5 hdf h5md vtkhdf", MAGIC("\x89HDF\r\n\x1A\n")},
    {"a Parquet file", CONVERT("pandas"), "parquet", MAGIC("PAR1\x15")},
    {"not text but a zip archive, such as .npz or .xlsx", "unpack it, or save a workbook as CSV",
     "zip npz xlsx ods", MAGIC("PK\x03\x04")},
    {"a tar archive", "unpack it", "tar tgz", MAGIC("\0ustar"), .magic_offset = 256},
    {"a bzip2 file", UNPACK("bzip2"), "bz2", .pattern = "^BZh[1-9]1AY&SY"},
    {"an xz file", UNPACK("xz"), "xz",
     MAGIC("\xFD"
           "7zXZ\0")},
    {"a Zstandard file", UNPACK("zstd"), "zst", MAGIC("\x28\xB5\x2F\xFD")},
};

static bool has_magic(const foreign_format *format, span head)
{
    const span magic = format->magic;
    return magic.length && head.length >= format->magic_offset + magic.length &&
           memcmp(head.text + format->magic_offset, magic.text, magic.length) == 0;
}

static bool has_pattern(const foreign_format *format, const char *text)
{
    regex_t compiled;
    if (!format->pattern || regcomp(&compiled, format->pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    const bool matches = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return matches;
}

const foreign_format *foreign_by_content(span head)
{
    char text[4096] = "";
    for (size_t from = 0, to = 0; from < head.length && to + 1 < sizeof text; from++)
        if (head.text[from] != '\r') text[to++] = head.text[from];
    for (const foreign_format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++)
        if (has_magic(format, head) || has_pattern(format, text)) return format;
    return NULL;
}

const foreign_format *foreign_by_name(const char *path)
{
    span name = span_of(basename(path));
    if (name.length > 3 && span_among(span_after(name, name.length - 3), ".gz")) name.length -= 3;
    const char *dot = memrchr(name.text, '.', name.length);
    if (dot) name = span_between(dot + 1, name.text + name.length);
    for (const foreign_format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++)
        if (span_among(name, format->endings)) return format;
    return NULL;
}
