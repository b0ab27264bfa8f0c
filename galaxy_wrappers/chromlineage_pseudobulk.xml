<tool id="chromlineage_pseudobulk" name="chromlineage pseudobulk" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>aggregates single cells into pseudobulk counts</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/pseudobulk.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-pseudobulk"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
@LINK_INPUTS@
@COMMAND@
    -o out &&
@ZIP_RESULTS@
    ]]></command>
    <inputs>
        <conditional name="data">
            <param name="source" type="select" label="Start from">
                <option value="cells" selected="true">A matrix of cells and peaks</option>
                <option value="fragments">Fragments files</option>
            </param>
            <when value="cells">
                <expand macro="--cells" optional="false"/>
                <expand macro="--layer"/>
            </when>
            <when value="fragments">
                <expand macro="--fragments" optional="false"/>
                <expand macro="--loci" optional="false"/>
                <expand macro="--insertions"/>
            </when>
        </conditional>
        <expand macro="--barcodes"/>
        <expand macro="--by"/>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="other_options"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="archive"/>
        <expand macro="cells.tsv" name="cell_table"/>
        <expand macro="samples.tsv"/>
        <expand macro="counts.tsv"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <conditional name="data">
                <param name="source" value="cells"/>
                <param name="cells" value="cells.h5ad" ftype="h5ad"/>
            </conditional>
            <param name="by" value="cell_type"/>
            <output name="cell_table">
                <assert_contents>
                    <has_line_matching expression="Ery\tEry\t20\t\d{5}\ttrue"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="4">
            <conditional name="data">
                <param name="source" value="fragments"/>
                <param name="fragments" value="fragments.tsv" ftype="tabular"/>
                <param name="loci" value="loci.bed" ftype="bed"/>
            </conditional>
            <param name="barcodes" value="barcodes.tsv" ftype="tabular"/>
            <param name="by" value="cell_type"/>
            <output name="counts">
                <assert_contents>
                    <has_line line="#chrom&#9;start&#9;end&#9;id&#9;B&#9;Ery"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Sums the single cells of each cell type into one sample, or into one for each replicate, batch and condition where the
cells have a column of that name.

**What to give it**

An AnnData or a 10x .h5 file with raw counts at peaks, or fragments files with loci. Name the column that holds each
cell's type. Anything but an AnnData also needs a table with a header, the barcodes and that column; barcodes may have
the prefixes that ArchR and Signac give them.

**How to read the result**

Give **Counts** and **Sample sheet** to *chromlineage run*, starting from a count table. **Cells and counts of each
sample** shows how deep each is, and which had too few cells to be used.

@ARCHIVE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
