<tool id="chromlineage_report" name="chromlineage report" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>renders the report and figures of the other tools</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/report.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-report"/>
    <expand macro="stage_samples"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
@ADD_PASTED_TREE@
#if $more.signal_tracks
    #set $replicates = $more.replicates
    @STAGE_SAMPLES@
#end if
@LINK_INPUTS@
@COMMAND@
    #if $more.signal_tracks
        --samples samples.tsv
    #end if
    @REPORT_FORMATS@
    -o out
    ]]></command>
    <configfiles>
        <configfile name="elements"><![CDATA[
        #set $collections = {'signal': $more.signal_tracks}
        @ELEMENTS@
        ]]></configfile>
        <expand macro="pasted_tree"/>
    </configfiles>
    <inputs>
        <expand macro="--results" optional="false"/>
        <expand macro="--calls" optional="false"/>
        <expand macro="optional_lineage"/>
        <expand macro="--title"/>
        <section name="more" title="Signal, states and your own groups" expanded="false">
            <expand macro="--signal"/>
            <expand macro="--states"/>
            <expand macro="--colors"/>
            <expand macro="--groups"/>
            <expand macro="signal_tracks"/>
            <expand macro="replicates"/>
        </section>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="other_options"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="report_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="results" value="galaxy/locus-cluster.zip,galaxy/tree-cocluster.zip" ftype="zip"/>
            <param name="calls" value="calls.tsv" ftype="tabular"/>
            <conditional name="lineage">
                <param name="source" value="history"/>
                <param name="tree" value="tree.csv" ftype="csv"/>
            </conditional>
            <param name="title" value="Blood &lt;b&gt; &amp; $(id)"/>
            <section name="more">
                <param name="signal_tracks">
                    <collection type="list">
                        <element name="HSC" value="signal/HSC.bw" ftype="bigwig"/>
                    </collection>
                </param>
            </section>
            <section name="advanced">
                <param name="per_group" value="1"/>
                <param name="profiles" value="1"/>
            </section>
            <output name="pdf" ftype="pdf">
                <assert_contents>
                    <has_size min="20000"/>
                </assert_contents>
            </output>
            <output name="html" ftype="html">
                <assert_contents>
                    <has_text text="Blood &amp;lt;b&amp;gt; &amp;amp; $(id)"/>
                    <has_text text="ubiquitous"/>
                    <has_text text="CD8_T"/>
                </assert_contents>
            </output>
            <output_collection name="figures" type="list" min="2"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Draws the results of any of the other tools in one report: the groups of loci, how each opens along the lineage, the
cell type clusters, the gains and losses on each branch, and the enriched motifs.

**What to give it**

The **All results** dataset of each tool that you ran, the calls and the lineage. Add the signal and states tables from
*chromlineage quantify* to have them drawn for each group.

**How to read the result**

@REPORT_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
