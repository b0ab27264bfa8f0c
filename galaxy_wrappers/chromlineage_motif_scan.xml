<tool id="chromlineage_motif_scan" name="chromlineage motif-scan" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>scans the loci with position weight matrices</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/motif_scan.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-motif-scan"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
@ADD_BUILT_IN_GENOME@
@LINK_INPUTS@
@COMMAND@
    -o '$hits'
    ]]></command>
    <inputs>
        <expand macro="--loci"/>
        <expand macro="--motifs" optional="false"/>
        <expand macro="reference"/>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="other_options"/>
        </section>
    </inputs>
    <outputs>
        <data name="hits" format="txt" label="Motif hits on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="loci" value="loci.bed" ftype="bed"/>
            <param name="motifs" value="motifs.jaspar" ftype="txt"/>
            <conditional name="reference">
                <param name="source" value="cached"/>
                <param name="build" value="simulated"/>
            </conditional>
            <output name="hits">
                <assert_contents>
                    <has_line_matching expression="##motif .*" n="20"/>
                    <has_text text="GATA-like"/>
                    <has_text_matching expression="&quot;hits&quot;: [4-9]\d\d,"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Searches both strands of every locus for every motif. *chromlineage enrichment* can do this itself; scan here first
if you mean to test several groupings of the same loci, so that the search runs only once.

**What to give it**

The loci, a file of motifs such as JASPAR's core collection, and the genome that the peaks were called on.

**How to read the result**

**Motif hits** lists the motifs found in each locus. Give it to *chromlineage enrichment* as *Precomputed motif hits*.
    ]]></help>
    <expand macro="citations"/>
</tool>
