<tool id="chromlineage_compare" name="chromlineage compare" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>differential accessibility between conditions, by cell type and branch</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/compare.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-compare"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
@ADD_PASTED_TREE@
@LINK_INPUTS@
@COMMAND@
    -o out &&
@ZIP_RESULTS@
    ]]></command>
    <configfiles>
        <expand macro="pasted_tree"/>
    </configfiles>
    <inputs>
        <expand macro="--levels"/>
        <expand macro="optional_lineage"/>
        <expand macro="--genes"/>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="other_options"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="archive"/>
        <expand macro="changes.tsv"/>
        <expand macro="branches.tsv"/>
        <expand macro="differences.tsv"/>
        <expand macro="cell_types.tsv"/>
    </outputs>
    <tests>
        <!-- The B lineage's loci stay closed in the knockout, and the stem cell is untouched. -->
        <test expect_num_outputs="5">
            <param name="levels" value="galaxy/levels.tsv" ftype="tabular"/>
            <conditional name="lineage">
                <param name="source" value="history"/>
                <param name="tree" value="tree.csv" ftype="csv"/>
            </conditional>
            <output name="cell_types">
                <assert_contents>
                    <has_line_matching expression="B\tknockout\t2\t2\t\d{1,2}\t1\d\d"/>
                    <has_line_matching expression="HSC\tknockout\t2\t2\t\d\t\d"/>
                </assert_contents>
            </output>
            <output name="changes">
                <assert_contents>
                    <has_line_matching expression=".*\tgain_fails:CLP in knockout\t.*" min="50"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Differential accessibility between conditions, such as a knockout or a treatment: in each cell type, and on each
branch of the lineage.

**What to give it**

**Normalized log2 accessibility** from *chromlineage levels*, made with a table of samples that has the column ``condition`` and with the name
of the reference condition. The lineage adds the branches.

@TREE_HELP@

**How to read the result**

**Differential accessibility summary by cell type** counts the loci that are more open (``up``) and less open (``down``) than in the
reference, and **Differentially accessible loci between conditions** lists them with their fold change and q-value.

**Altered changes by branch** counts the gains and losses of the reference that fail in the other condition, and those
that appear only there. **Gains and losses that fail or appear** lists them.

Give either list to *chromlineage enrichment* to find the factors behind it.

@ARCHIVE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
